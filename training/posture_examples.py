"""Labelled descriptors of simulated people, made as the product would make them."""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.depth import Frame
from posture_descriptor.descriptor import TYPICAL_STATURE, Cylinder, Grid, occupancy
from posture_descriptor.people.instances import merge_fragments
from posture_descriptor.people.measures import Shape, stature_if_standing
from posture_descriptor.people.segmented import SegmentedFinder
from training.room_views import SimulatedSegmenter
from training.simulator import figures, furniture, poses
from training.simulator.body import Body
from training.simulator.figures import Figure
from training.simulator.pairs import pairs
from training.simulator.render import Mesh, Viewpoint, render
from training.simulator.sensor import Sensor
from training.simulator.shapes import FIRST_PERSON, Random, box, owned, smooth_noise
from training.simulator.snapshots import pinhole

LABELS = tuple(poses.ON_THE_FLOOR)
SMALLEST = 0.025  # of the square of stature: what must be seen of someone

Cloud = tuple[Array, Figure]  # 3 x N points in the floor frame, and whose they are


def examples(
    rng: Random, clouds: Iterator[Cloud], grid: Grid, count: int, names: tuple[str, ...] = LABELS
) -> tuple[Array, Array]:
    """Occupancies, and indices into `names`."""
    cells, labels = np.empty((count, *grid.shape), np.float32), np.empty(count, int)
    for index, (points, figure) in zip(range(count), clouds, strict=False):
        if figure.label in ('standing', 'hand_raised') and rng.random() < 0.35:
            points = _with_dark_hair(rng, points, figure.stature)
        # Old people are often short, and a sensor's scale may be off.
        scale = rng.uniform(0.85, 1.05) if rng.random() < 0.3 else 1.0
        points = points * np.float32(scale)
        # A track has measured the stature earlier, measures it now, or still has the prior.
        stature = scale * figure.stature * rng.normal(0.985, 0.045)
        if rng.random() < 0.5:
            stature = stature_if_standing(Shape.of(points)) or TYPICAL_STATURE
        cells[index] = occupancy(points.T, Cylinder.around(points.T, stature=stature), grid)
        labels[index] = names.index(figure.label)
    return cells, labels


def _with_dark_hair(rng: Random, points: Array, stature: float) -> Array:
    """Hair often returns no depth, which leaves a sliver of the head that looks like a hand."""
    on_head = (points[2] > rng.uniform(0.83, 0.93) * stature) & (points[2] < 1.02 * stature)
    if not 0 < on_head.mean() < 0.3:
        return points
    along = rng.normal(0, 1, 3) @ points
    return points[:, ~on_head | (along < np.quantile(along[on_head], rng.uniform(0.05, 0.6)))]


def in_rooms(rng: Random) -> Iterator[Cloud]:
    """People as the segmentation of one camera delivers them."""
    for view in SimulatedSegmenter(rng).rooms():
        for body in merge_fragments(view.fragments):
            figure = view.whose(body)
            if figure and figure.label in LABELS and body.area > SMALLEST * figure.stature**2:
                yield body.points, _as_seen(figure, body.points)


def from_two_sides(rng: Random) -> Iterator[Cloud]:
    """The same from two cameras, whose poses are known to a few centimetres."""
    segmenter = SimulatedSegmenter(rng)
    for pair in pairs(rng):
        first, second = (
            segmenter.segment(picture, viewpoint, [pair.figure])
            for picture, viewpoint in zip(pair.pictures, pair.viewpoints, strict=True)
        )
        ours, theirs = (
            [body for body in merge_fragments(view.fragments) if view.whose(body)]
            for view in (first, second)
        )
        if theirs and sum(body.area for body in ours + theirs) > SMALLEST * pair.figure.stature**2:
            to_first = first.floor.camera_pose @ pair.second_in_first
            moved = (to_first @ second.floor.camera_pose.inverse).apply(theirs[0].points)
            moved += rng.normal(0, 0.02, (3, 1))
            points = np.hstack([moved, *(body.points for body in ours[:1])])
            yield points, _as_seen(pair.figure, points)


def _as_seen(figure: Figure, points: Array) -> Figure:
    """A raised hand that is out of view leaves a person who is standing."""
    if figure.label == 'hand_raised' and points[2].max() < 0.93 * figure.stature:
        return figure._replace(label='standing')
    return figure


def from_extremes(rng: Random) -> Iterator[Cloud]:
    """From the ceiling and from floor level, of which the rooms have too few."""
    while True:
        body = Body(rng, rng.uniform(1.35, 1.9))  # from above, the short are easily taken to sit
        for label in (*LABELS, 'standing', 'standing', 'crouching'):
            mesh, figure = _alone(rng, body, label)
            camera = pinhole(112, 84, rng.uniform(58, 88))
            if rng.random() < 0.55:
                place = (*rng.normal(0, 0.4, 2), rng.uniform(2.3, 3))
                viewpoint = Viewpoint(camera, place, pitch=90)
            else:
                place = (-rng.uniform(1.1, 2.6), 0, rng.uniform(0.05, 0.4))
                viewpoint = Viewpoint(camera, place, rng.normal(0, 8), rng.uniform(-22, 0))
            if len((points := _points(rng, mesh, viewpoint))[0]) > 100:
                yield points, _as_seen(figure, points)


def in_wheelchairs(rng: Random) -> Iterator[Cloud]:
    """A chair that rolls along with someone is mostly taken into their mask."""
    while True:
        figure, viewpoint = figures.in_wheelchair(rng, Body(rng), rng.uniform(0, 360)), _facing(rng)
        share = rng.uniform(0, 1.6)
        chair = [p._replace(owner=FIRST_PERSON * (rng.random() < share)) for p in figure.props]
        mesh = Mesh(owned(figure.parts, FIRST_PERSON) + chair)
        if len((points := _points(rng, mesh, viewpoint))[0]) > 100:
            yield points, figure


def _points(rng: Random, mesh: Mesh, viewpoint: Viewpoint) -> Array:
    """The person's, over a floor that is known to a few centimetres."""
    camera, sensor = viewpoint.camera, replace(Sensor.random(rng), border=0)
    depth, owner, _ = sensor.capture(rng, render([mesh], viewpoint), camera.fx, 0)
    cloud = Frame(depth * (owner == FIRST_PERSON), camera).cloud(depth.size)
    points = viewpoint.floor.camera_pose.apply(cloud.points(np.flatnonzero(cloud.valid)))
    points[2] += rng.normal(0, 0.03)
    return points


def cut_out(rng: Random) -> Iterator[Cloud]:
    """One person alone in the image, as someone else's segmentation delivers them."""
    while True:
        body = Body(rng)
        for label in (*LABELS, 'sitting'):
            mesh, figure = _alone(rng, body, label)
            viewpoint = _facing(rng)
            exact = render([mesh], viewpoint)
            sensor = replace(
                Sensor.random(rng), border=0, reach=12, dark_share=rng.uniform(0, 0.03)
            )
            sensor = replace(sensor, outline_loss=sensor.outline_loss / 2, baseline=0)
            picture = sensor.capture(rng, exact, viewpoint.camera.fx, int(rng.integers(1 << 30)))
            keep = picture.owner == FIRST_PERSON
            if rng.random() < 0.3:  # the mask spills onto the seat
                keep = (
                    cv2.dilate(keep.astype(np.uint8), None, iterations=int(rng.integers(1, 6))) > 0
                )
            if rng.random() < 0.15:
                keep &= smooth_noise(rng, keep.shape, rng.uniform(4, 12)) < 0.9
            if rng.random() < 0.4:  # the feet went with the floor
                cloud = Frame(exact.depth, viewpoint.camera).cloud(keep.size)
                keep &= viewpoint.floor.heights(cloud.depth, cloud.rays) > rng.uniform(0.02, 0.1)
            # A steep camera has to be told its floor; a nearly level one is taken as level.
            given = viewpoint.floor if abs(viewpoint.pitch) > 12 else None
            view = SegmentedFinder().find(Frame(picture.depth * keep, viewpoint.camera), given)
            for detection in view.detections:
                if len(detection.pixels) > 150:
                    points = view.floor.camera_pose.apply(detection.points)
                    yield points, _as_seen(figure, points)


def _alone(rng: Random, body: Body, label: str) -> tuple[Mesh, Figure]:
    # People tend to face a camera that is set up for one person.
    heading = rng.normal(180, 25) if rng.random() < 0.4 else rng.uniform(0, 360)
    around = furniture.Piece([])
    if label == 'sitting' and rng.random() < 0.85:
        while not around.spots:
            around = furniture.chair(rng).placed((0, 0, 0), heading)
        figure = figures.on_furniture(rng, body, around.spots[0])
    else:
        pose = poses.ON_THE_FLOOR[label](rng)
        if label == 'standing' and rng.random() < 0.35:  # with a stoop, or looking down
            pose.spine, pose.head = (rng.uniform(12, 32), *pose.spine[1:]), (rng.uniform(0, 35), 0)
        figure = figures.put_down(body, pose, label, (0, 0, 0), heading)
    if rng.random() < 0.05:
        around.parts.append(box((-1, rng.uniform(-0.6, 0.6), 0.3), rng.uniform(0.2, 0.9, 3)))
    return Mesh(owned(figure.parts, FIRST_PERSON) + around.parts), figure


def _facing(rng: Random) -> Viewpoint:
    distance = rng.uniform(2.2, 4.2)
    height = rng.uniform(0.6, 1.5) if rng.random() < 0.8 else rng.uniform(0.4, 2.6)
    pitch = np.degrees(np.arctan2(height - 1, distance)) + rng.normal(0, 3)
    camera = pinhole(128, 128, np.degrees(2 * np.arctan(rng.uniform(1.15, 1.5) / distance)))
    return Viewpoint(camera, (-distance, 0, height), rng.normal(0, 5), pitch, rng.normal(0, 1.5))
