"""Reads and writes PointCloud2. Imported only when a cloud is used."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from sensor_msgs.msg import PointField
from sensor_msgs_py import point_cloud2

from posture_descriptor.arrays import Array
from posture_descriptor.depth.camera import MAX_SIDE
from posture_descriptor.errors import InputError
from posture_descriptor.geometry import Pose

FIELDS = [
    PointField(name=name, offset=4 * index, datatype=PointField.FLOAT32, count=1)
    for index, name in enumerate(('x', 'y', 'z', 'id'))
]


def points_of(message: Any) -> tuple[Array, Array, Array]:
    """x, y and z as rows x columns: views of the message's own bytes."""
    width, height = message.width, message.height
    if width * height > MAX_SIDE**2:
        raise InputError(f'the cloud has {width * height} points; the limit is {MAX_SIDE**2}')
    fields = {
        field.name: field
        for field in message.fields
        if field.name in ('x', 'y', 'z') and field.count == 1
        and field.datatype in (PointField.FLOAT32, PointField.FLOAT64)
    }  # fmt: skip
    if len(fields) < 3:
        raise InputError('the cloud needs the floating-point fields x, y and z')
    try:
        # read_points knows nothing of padded rows.
        dtype = point_cloud2.dtype_from_fields(fields.values(), message.point_step)
        dtype = dtype.newbyteorder('>' if message.is_bigendian else '<')
        strides = max(message.row_step, width * message.point_step), message.point_step
        points = np.ndarray((height, width), dtype, message.data, strides=strides)
    except (ValueError, TypeError) as error:
        raise InputError(
            f'{len(message.data)} bytes do not hold {width}x{height} points of {message.point_step}'
        ) from error
    return points['x'], points['y'], points['z']


def people_cloud(header: Any, points: Mapping[int, Array], floor_pose: Pose) -> Any:
    """Everyone's points in the header's frame, each with the person's id."""
    columns = [
        np.vstack([floor_pose.apply(xyz), np.full(xyz.shape[1], key)])
        for key, xyz in points.items()
    ]
    rows = np.ascontiguousarray(np.hstack([np.empty((4, 0)), *columns]).T, np.float32)
    return point_cloud2.create_cloud(header, FIELDS, rows if len(rows) else [])
