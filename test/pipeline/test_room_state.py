from dataclasses import replace
from functools import cache

import pytest
from support.rooms import BED_TOP, BEDROOM, WALL, held, rendered
from support.scenes import shipped_model

from posture_descriptor import Describer
from posture_descriptor.pipeline.room_state import RoomState
from training.simulator.actor import Actor


@cache
def going_to_bed():
    actor = Actor((2.7, 0.8), heading=90).walk_to((2.7, 0)).face(90)
    return tuple(rendered(actor.become('lying', 2, BED_TOP).stay(1), things=BEDROOM, fps=6))


@pytest.fixture
def saved(tmp_path):
    describer = Describer(shipped_model().grid)
    for frame in going_to_bed():
        describer.describe(frame)
    describer.state().save(tmp_path / 'room.npz')
    return RoomState.load(tmp_path / 'room.npz')


def counts(saved, frames):
    describer = Describer(shipped_model().grid, saved=saved)
    return [len(describer.describe(frame).descriptors) for frame in frames]


def test_a_sleeper_is_there_from_the_first_frame_after_a_restart(saved):
    frames = held(going_to_bed()[-2:], 10)
    assert len(saved.who_stayed(frames[0])) == 1
    assert set(counts(saved, frames)) == {1}


def test_but_not_if_they_have_left_meanwhile(saved):
    assert set(counts(saved, rendered(things=BEDROOM, seconds=1))) == {0}


def test_another_view_is_not_the_saved_one(saved):
    for change in {'yaw': 25}, {'pitch': 30}, {'position': (0.7, 0, 1.6)}:
        (frame,) = rendered(things=BEDROOM, viewpoint=replace(WALL, **change), seconds=0.1)
        assert not saved.shows_in(frame)
    assert saved.shows_in(going_to_bed()[0])
