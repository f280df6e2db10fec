"""`run` on a robot's bag: TF, point clouds and further cameras."""

import json
from dataclasses import replace

import pytest
from support.robots import depth_messages, driving_bag, tf_message, write_robot_bag
from support.rooms import WALL, rendered

from posture_descriptor.cli.main import main
from training.simulator.actor import Actor
from training.simulator.shapes import box
from training.simulator.video import bare_room

FRAMES = '--base-frame', 'base', '--fixed-frame', 'odom'


@pytest.fixture
def run(capsys):
    def run(*arguments):
        assert main(['run', *map(str, arguments)]) == 0
        return [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    return run


@pytest.mark.parametrize('as_cloud', [False, True])
def test_a_driving_robots_people_and_zones_are_in_the_fixed_frame(run, tmp_path, as_cloud):
    bag, zone = driving_bag(tmp_path / 'bag', as_cloud), 'rug: (3, -1) (4, -1) (4, 1) (3, 1)'
    rows = run(bag, *FRAMES, '--zones', zone)
    assert {row['floor'] for row in rows} == {'given'}
    (person,) = rows[9]['people']
    assert person['filtered_position'][:2] == pytest.approx((3.4, 0.3), abs=0.12)
    assert person['velocity'] == pytest.approx((0, 0, 0), abs=0.12)
    assert person['zones'] == ['rug']
    assert [e['type'] for row in rows for e in row['events']].count('fall') == 1


def test_a_summary_uses_tf_too_so_the_robots_way_is_nobodys_walk(capsys, tmp_path):
    bag, zone = driving_bag(tmp_path / 'bag'), 'rug: (3, -1) (4, -1) (4, 1) (3, 1)'
    assert main(['summary', str(bag), *FRAMES, '--zones', zone, '--json']) == 0
    row = json.loads(capsys.readouterr().out)
    assert row['zones']['rug']['standing'] == pytest.approx(row['seconds']['standing'])
    assert row['walks'] == []


def test_a_frame_that_tf_does_not_know_is_named(run, tmp_path, caplog):
    rows = run(driving_bag(tmp_path / 'bag'), '--fixed-frame', 'map')
    assert {(row['status'], row['fall_detection']) for row in rows} == {('unreadable', 'no_data')}
    assert caplog.text.count('TF does not link camera to map at all') == 1


def test_a_further_camera_sees_who_is_hidden_and_goes_on_when_the_first_stops(run, tmp_path):
    room, side = (
        [*bare_room(), box((2.2, 0, 0.6), (0.4, 2.2, 1.2))],
        replace(WALL, position=(3.4, -2.8, 1.7), yaw=95),
    )
    actor = Actor((3.2, 0), heading=10, posture='lying').stay(2.5)
    first, second = (rendered(actor, things=room, viewpoint=view) for view in (WALL, side))
    timed = [(0, {'/tf_static': tf_message(0, ('camera', 'side', WALL.pose.inverse @ side.pose))})]
    timed += [(f.stamp_ns, depth_messages('front', f)) for f in first[:12]]
    timed += [(f.stamp_ns, depth_messages('side', replace(f, frame_id='side'))) for f in second]
    bag = write_robot_bag(tmp_path / 'bag', timed)
    assert run(bag, '--depth-topic', '/front/depth')[-1]['people'] == []
    rows = run(bag, '--depth-topic', '/front/depth', '--other-depth-topics', '/side/depth')
    assert rows[-1]['stamp'] == 2.4
    assert [[p['label'] for p in rows[i]['people']] for i in (11, -1)] == [['lying']] * 2
