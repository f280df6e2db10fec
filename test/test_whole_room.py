"""The main job from end to end. `make versions` runs this on each ROS release's libraries."""

import json
from itertools import groupby
from pathlib import Path

import cv2

from posture_descriptor.cli.main import main

ROOM = Path(__file__).parents[1] / 'resource' / 'demo_room.npz'


def test_the_person_in_the_demo_room_is_found_labelled_and_seen_to_fall(tmp_path):
    out, video = tmp_path / 'room.jsonl', tmp_path / 'room.mp4'
    assert main(['run', str(ROOM), '--out', str(out), '--video', str(video)]) == 0
    rows = list(map(json.loads, out.read_text().splitlines()))
    assert all(len(row['people']) == 1 for row in rows[5:])
    labels = [label for label, _ in groupby(row['people'][0]['label'] for row in rows[5:])]
    assert (labels[:3], labels[-1]) == (['standing', 'hand_raised', 'standing'], 'lying')
    (fall,) = (row['stamp'] for row in rows for event in row['events'] if event['type'] == 'fall')
    assert 4.2 < fall < 6.5
    assert cv2.VideoCapture(str(video)).read()[0]
