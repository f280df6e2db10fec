"""Writes PointCloud2. Imported only when a cloud is used."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from sensor_msgs.msg import PointField
from sensor_msgs_py import point_cloud2

from posture_descriptor.arrays import Array
from posture_descriptor.geometry import Pose

FIELDS = [
    PointField(name=name, offset=4 * index, datatype=PointField.FLOAT32, count=1)
    for index, name in enumerate(('x', 'y', 'z', 'id'))
]


def people_cloud(header: Any, points: Mapping[int, Array], floor_pose: Pose) -> Any:
    """Everyone's points in the header's frame, each with the person's id."""
    columns = [
        np.vstack([floor_pose.apply(xyz), np.full(xyz.shape[1], key)])
        for key, xyz in points.items()
    ]
    rows = np.ascontiguousarray(np.hstack([np.empty((4, 0)), *columns]).T, np.float32)
    return point_cloud2.create_cloud(header, FIELDS, rows if len(rows) else [])
