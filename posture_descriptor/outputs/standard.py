"""Tracked people as the messages that other people's tools read."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from posture_descriptor.geometry import Pose
from posture_descriptor.outputs.messages import MessageWriter
from posture_descriptor.results import Scene, TrackedPerson

FLOOR_FRAME = 'posture_floor'
# hri_msgs/BodyPosture, which has none for bending; 0 is any other.
HRI_POSTURES = {'standing': 1, 'hand_raised': 1, 'sitting': 2, 'crouching': 3, 'lying': 4}
# REP-155 has z towards the head and x out of the chest, which for someone lying is taken to be up.
LYING_BODY = Pose(np.array([[0.0, 0, 1], [0, -1, 0], [1, 0, 0]]), np.zeros(3))


def body_id(person_id: int) -> str:
    """REP-155's ids start with a letter."""
    return f'p{person_id}'


class StandardWriter(MessageWriter):
    def detections(self, people: Sequence[TrackedPerson], scene: Scene) -> Any:
        header = self.header(scene.stamp_ns, scene.frame_id)
        detections = [self._detection(person, header) for person in people]
        return self._make('vision_msgs/msg/Detection3DArray', header=header, detections=detections)

    def poses(self, people: Sequence[TrackedPerson], scene: Scene) -> Any:
        header, poses = (
            self.header(scene.stamp_ns, scene.frame_id),
            [self.pose(p.pose) for p in people],
        )
        return self._make('geometry_msgs/msg/PoseArray', header=header, poses=poses)

    def frames(self, people: Sequence[TrackedPerson], scene: Scene, prefix: str) -> list[Any]:
        poses = {FLOOR_FRAME: scene.floor_pose} | {f'person_{p.id}': p.pose for p in people}
        return [self._transform(scene, prefix + name, pose) for name, pose in poses.items()]

    def body_frames(self, people: Sequence[TrackedPerson], scene: Scene) -> list[Any]:
        return [
            self._transform(
                scene,
                f'body_{body_id(p.id)}',
                p.pose @ LYING_BODY if p.label == 'lying' else p.pose,
            )
            for p in people
        ]

    def _detection(self, person: TrackedPerson, header: Any) -> Any:
        def make(name: str, **fields: Any) -> Any:
            return self._make(f'vision_msgs/msg/{name}', **fields)

        hypothesis = make('ObjectHypothesis', class_id=person.label, score=float(person.confidence))
        result = make(
            'ObjectHypothesisWithPose', hypothesis=hypothesis, pose=self.uncertain_pose(person)
        )
        box = make(
            'BoundingBox3D', center=self.pose(person.box_centre), size=self.vector(*person.box_size)
        )
        return make('Detection3D', header=header, results=[result], bbox=box, id=str(person.id))

    def _transform(self, scene: Scene, child: str, pose: Pose) -> Any:
        transform = self._make(
            'geometry_msgs/msg/Transform',
            translation=self.vector(*pose.position),
            rotation=self.pose(pose).orientation,
        )
        return self._make(
            'geometry_msgs/msg/TransformStamped',
            header=self.header(scene.stamp_ns, scene.frame_id),
            child_frame_id=child,
            transform=transform,
        )
