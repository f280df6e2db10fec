from dataclasses import astuple, replace
from pathlib import Path

import numpy as np
import pytest
from support.movements import GESTURES, gesture_model, gesturing, performed

from posture_descriptor import (
    ActionModel,
    Grid,
    InputError,
    Model,
    Performance,
    open_recording,
    train_actions,
)
from posture_descriptor.learning.label_table import read_labels

# Format 1, from simulated gestures. Users keep such files, so never make it anew.
STORED = Path(__file__).with_name('action_model_1.npz')


@pytest.mark.parametrize('name', GESTURES)
def test_names_a_new_person_s_gesture_at_another_pace_and_rate(name):
    frames = gesturing(name, seconds=1.2, rest=0.6, fps=30, seed=7)
    label, confidence = gesture_model().predict(performed(frames))
    assert label == name
    assert confidence > 0.7


def test_descriptors_of_another_grid_serve():
    performance = performed(gesturing('anticlockwise', seed=1), grid=Grid())
    assert gesture_model().predict(performance)[0] == 'anticlockwise'


def test_keeping_still_is_no_action():
    for frames in (gesturing(rest=4), gesturing(rest=4)[:1]):
        assert gesture_model().predict(performed(frames)) == ('unknown', 0)


def test_too_long_a_movement_is_no_one_action():
    cells = np.tile(performed(gesturing('left_up')).occupancy, (20, 1, 1, 1))
    numbers = np.arange(len(cells))
    performance = Performance(numbers, numbers / 15, cells)
    assert gesture_model().predict(performance)[0] == 'unknown'
    with pytest.raises(InputError, match=r"'long' moves for 4\d"):
        train_actions([performance, performance], ['long', 'other'])


def test_one_example_of_each_is_enough():
    model = train_actions([performed(gesturing(name, seed=0)) for name in GESTURES], [*GESTURES])
    assert [model.predict(performed(gesturing(n, seed=1)))[0] for n in GESTURES] == [*GESTURES]


def test_what_cannot_be_trained():
    frames = gesturing('left_up', seed=0)
    with pytest.raises(InputError, match='at least one recording'):
        train_actions([], [])
    with pytest.raises(InputError, match='too coarse'):
        train_actions([performed(frames, grid=Grid(3, 3, 3))] * 2, ['a', 'b'])


def test_round_trip(tmp_path):
    gesture_model().save(tmp_path / 'a.npz')
    loaded = ActionModel.load(tmp_path / 'a.npz')
    np.testing.assert_equal(astuple(loaded), astuple(gesture_model()))


@pytest.mark.parametrize('name', ['axes', 'others', 'examples', 'shown'])
def test_damaged_rivals_are_refused(tmp_path, name):
    rivals = gesture_model().rivals
    damaged = rivals._replace(**{name: getattr(rivals, name)[:, 1:]})
    replace(gesture_model(), rivals=damaged).save(tmp_path / 'a.npz')
    with pytest.raises(InputError, match='damaged'):
        ActionModel.load(tmp_path / 'a.npz')


def test_a_model_of_one_action_tells_it_from_others():
    model = train_actions([performed(gesturing('left_up', seed=0))], ['left_up'])
    answers = [model.predict(performed(gesturing(name, seed=1)))[0] for name in GESTURES]
    assert answers == ['unknown'] * 3 + ['left_up']


def test_a_stored_model_opens_whole_and_still_names_its_actions(tmp_path):
    model = ActionModel.load(STORED)
    model.save(tmp_path / 'again.npz')
    with np.load(STORED) as stored, np.load(tmp_path / 'again.npz') as again:
        assert all(np.array_equal(stored[name], again[name]) for name in set(stored) - {'version'})
    assert (model.labels, model.grid) == (tuple(sorted(GESTURES)), Grid(20, 10, 10))
    assert [model.predict(performed(gesturing(n, seed=1)))[0] for n in GESTURES] == [*GESTURES]


@pytest.mark.parametrize('name', ['axes', 'templates', 'naming', 'sizes', 'labels', 'limits'])
def test_a_damaged_model_is_refused(tmp_path, name):
    with np.load(STORED) as stored:
        np.savez(tmp_path / 'a.npz', **dict(stored) | {name: stored[name][1:]})
    with pytest.raises(InputError, match='damaged'):
        ActionModel.load(tmp_path / 'a.npz')


def test_the_two_kinds_of_model_are_told_apart():
    with pytest.raises(InputError, match="holds 'action model'"):
        Model.load(STORED)


def test_real_actions_of_new_people(real_data):
    def takes(name):
        rows = read_labels(real_data / 'msr_action3d' / f'actions_{name}.csv')
        rows = [row for row in rows if row.recording.match('a1[0-4]_*_e01.npz')]
        return [performed(open_recording(row.recording)) for row in rows], [r.label for r in rows]

    model, (performances, labels) = train_actions(*takes('train')), takes('test')
    assert np.mean(np.array([model.predict(p)[0] for p in performances]) == labels) > 0.9
