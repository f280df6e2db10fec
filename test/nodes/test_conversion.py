import support.ros  # noqa: F401  # isort: skip

import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from rclpy.serialization import deserialize_message, serialize_message
from support.scenes import holding, shipped_model

from posture_descriptor import Classifier, ClassifySettings, Describer, DescribeSettings, InputError
from posture_descriptor.nodes.conversion import WRITER, image_message
from posture_descriptor.outputs.messages import (
    MOST_LISTED,
    read_description,
    read_event,
    read_report,
)


def sent(message):
    return deserialize_message(serialize_message(message), type(message))


@pytest.fixture
def description():
    describer = Describer(shipped_model().grid, DescribeSettings(segmented=True, camera_height=1))
    return describer.describe(holding(segmented=True)[3])


def test_descriptors_postures_and_events_survive_the_wire(description):
    back = read_description(sent(WRITER.descriptor_array(description)))
    assert back.descriptors[0].person == description.descriptors[0].person
    assert (back.descriptors[0].occupancy == description.descriptors[0].occupancy).all()
    assert back.scene.floor_pose.rotation == pytest.approx(description.scene.floor_pose.rotation)
    assert replace(back.scene, floor_pose=None) == replace(description.scene, floor_pose=None)

    settings = ClassifySettings(zones=('hall: (0, -2) (5, -2) (5, 2) (0, 2)',))
    report = Classifier(shipped_model(), settings).classify(back)
    again = read_report(sent(WRITER.posture_array(report)))
    assert (again.postures, again.zones) == (report.postures, report.zones)
    (event,) = report.events
    assert vars(read_event(sent(WRITER.posture_event(event, report.scene)))) == vars(event)


def test_numpy_scalars_and_whole_numbers_do_not_abort_rclpy(description):
    (item,) = description.descriptors
    person = replace(item.person, cut=np.True_, top_height=2, point_count=np.int64(5))
    odd = replace(description, descriptors=(replace(item, person=person),))
    assert read_description(sent(WRITER.descriptor_array(odd))).descriptors[0].person == person


def test_a_crowd_past_the_limit_and_a_position_that_is_no_number_are_refused(description):
    message = WRITER.descriptor_array(description)
    message.descriptors[0].person.position.x = float('nan')
    with pytest.raises(InputError, match='person 1'):
        read_description(message)
    message.descriptors = list(message.descriptors) * (MOST_LISTED + 1)
    with pytest.raises(InputError, match='limit'):
        read_description(message)


def test_the_manuals_example_reads_the_cells_in_order(description):
    manual, names = (Path(__file__).parents[2] / 'docs' / 'messages.md').read_text(), {}
    exec(re.search(r'```python\n(.*?)```', manual, re.DOTALL)[1], names)
    shares = names['shares_by_height'](sent(WRITER.descriptor_array(description)))
    assert shares[1] == pytest.approx(description.descriptors[0].occupancy.sum((1, 2)))


@pytest.mark.parametrize(
    ('encoding', 'dtype', 'channels'),
    [('16UC1', '<u2', 1), ('16UC1', '>u2', 1), ('32FC1', '<f4', 1), ('rgb8', 'u1', 3)],
)
def test_an_image_survives_the_wire(encoding, dtype, channels):
    pixels = np.arange(24 * channels).astype(dtype).reshape(4, 6, -1).squeeze()[:, ::2]
    image = sent(image_message(WRITER.header(5, 'camera'), pixels, encoding))
    assert (image.header.frame_id, image.header.stamp.nanosec) == ('camera', 5)
    assert (image.encoding, image.is_bigendian) == (encoding, dtype[0] == '>')
    assert (image.height, image.width, image.step) == (4, 3, pixels[0].nbytes)
    assert bytes(image.data) == pixels.tobytes()


def test_the_main_nodes_do_not_load_cv_bridge():
    code = (
        'import sys; from posture_descriptor.nodes import classifier_node, descriptor_node;'
        'sys.exit("cv_bridge" in sys.modules)'
    )
    assert subprocess.run([sys.executable, '-c', code]).returncode == 0
