"""A robot that drives while someone falls, and its bag."""

from dataclasses import replace
from functools import cache

import numpy as np
from rosbags.rosbag2 import StoragePlugin, Writer
from rosbags.typesys import Stores, get_typestore
from support.rooms import WALL, rendered, restamped

from posture_descriptor.geometry import Pose
from posture_descriptor.outputs.standard import StandardWriter
from posture_descriptor.results import Scene
from training.simulator.actor import Actor
from training.simulator.shapes import turn

START = 100.0  # the first stamp
ON_THE_BASE = replace(WALL, position=(0.1, 0, 1.2)).pose
STORE = get_typestore(Stores.ROS2_HUMBLE)
WRITER = StandardWriter(lambda name, /, **fields: STORE.types[name](**fields))


def base_at(time):
    return Pose(turn('z', 4 * time), np.array([0.25 * time - 0.5, 0, 0]))


@cache
def driving():
    def viewpoint(time):
        return replace(WALL, position=(base_at(time) @ ON_THE_BASE).position, yaw=4 * time)

    frames = rendered(Actor((3.4, 0.3), heading=100).stay(1).fall().stay(2.5), viewpoint=viewpoint)
    return restamped(frames, START + np.arange(99) / 10)


def odometry():
    """At another rate than the frames, as stamps and poses."""
    return [(round((START + time) * 1e9), base_at(time)) for time in np.arange(-0.07, 4.4, 0.07)]


def tf_message(stamp_ns, *links):
    transforms = [
        WRITER._transform(Scene(stamp_ns, parent, True, pose, 'given'), child, pose)
        for parent, child, pose in links
    ]
    return STORE.types['tf2_msgs/msg/TFMessage'](transforms)


def depth_messages(name, frame, as_cloud=False):
    header, camera = WRITER.header(frame.stamp_ns, frame.frame_id), frame.camera
    size, types = frame.depth.shape, STORE.types
    if as_cloud:
        cloud = frame.cloud(frame.depth.size)
        data = np.moveaxis(cloud.rays * np.where(cloud.valid, cloud.depth, np.nan), 0, -1)
        fields = [types['sensor_msgs/msg/PointField'](n, 4 * i, 7, 1) for i, n in enumerate('xyz')]
        data = np.frombuffer(data.astype('<f4').tobytes(), np.uint8)
        kind = types['sensor_msgs/msg/PointCloud2']
        return {
            f'/{name}/points': kind(header, *size, fields, False, 12, 12 * size[1], data, False)
        }
    k, data = camera.matrix, np.frombuffer(frame.depth.tobytes(), np.uint8)
    roi = types['sensor_msgs/msg/RegionOfInterest'](0, 0, 0, 0, False)
    matrices = np.zeros(5), k.ravel(), np.eye(3).ravel(), (k @ np.eye(3, 4)).ravel()
    return {
        f'/{name}/camera_info': types['sensor_msgs/msg/CameraInfo'](
            header, *size, '', *matrices, 0, 0, roi
        ),
        f'/{name}/depth': types['sensor_msgs/msg/Image'](
            header, *size, '16UC1', 0, 2 * size[1], data
        ),
    }


def write_robot_bag(path, timed):
    """From the time of recording and a message for each topic."""
    connections = {}
    with Writer(path, version=8, storage_plugin=StoragePlugin.MCAP) as writer:
        for time_ns, messages in sorted(timed, key=lambda item: item[0]):
            for topic, message in messages.items():
                kind = message.__msgtype__
                if topic not in connections:
                    connections[topic] = writer.add_connection(topic, kind, typestore=STORE)
                writer.write(connections[topic], time_ns, STORE.serialize_cdr(message, kind))
    return path


def driving_bag(path, as_cloud=False):
    """TF is recorded 0.2 s after its stamp, so after its frame."""
    timed = [(0, {'/tf_static': tf_message(0, ('base', 'camera', ON_THE_BASE))})]
    timed += [
        (t + 2 * 10**8, {'/tf': tf_message(t, ('odom', 'base', pose))}) for t, pose in odometry()
    ]
    timed += [(f.stamp_ns, depth_messages('front', f, as_cloud)) for f in driving()]
    return write_robot_bag(path, timed)
