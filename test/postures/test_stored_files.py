"""Models and examples on disk. The fixtures are files of format version 1, made from simulated
people. Users keep such files, so never make these again: add others for a new version."""

import pickle
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from support.damage import damages

from posture_descriptor import Grid, InputError, Model
from posture_descriptor.learning.examples import Examples
from posture_descriptor.learning.training import train_postures
from posture_descriptor.storage import archives

FIXTURES = Path(__file__).parents[1] / 'fixtures'
MODEL, EXTENDED, EXAMPLES = (
    FIXTURES / f'{name}-v1.npz' for name in ('postures', 'postures-extended', 'examples')
)
LABELS = ['standing'] * 8 + ['arms_out'] * 8 + ['à genoux'] * 8


@pytest.fixture(scope='module')
def path(tmp_path_factory):
    return tmp_path_factory.mktemp('stored') / 'file.npz'


def refusal(path, load=Model.load):
    with pytest.raises(InputError) as caught:
        load(path)
    assert str(path) in str(caught.value)
    assert '\n' not in str(caught.value)
    return str(caught.value)


def test_examples_of_version_1_open_whole_and_teach():
    examples = Examples.load(EXAMPLES)
    assert (examples.grid, examples.labels.tolist()) == (Grid(8, 5, 6), LABELS)
    assert np.unique(examples.groups, return_counts=True)[1].tolist() == [4] * 6
    assert train_postures(examples).scores.errors == 0


@pytest.mark.parametrize(
    ('fixture', 'labels', 'chances'),
    [
        (MODEL, ('arms_out', 'standing', 'à genoux'), [0.9603, 0.0213, 0.0184]),
        (EXTENDED, ('arms_out', 'standing', 'à genoux'), [0.9861, 0.0117, 0.0022]),
    ],
)
def test_models_of_version_1_answer_as_they_did_and_survive_saving(fixture, labels, chances, path):
    cells = Examples.load(EXAMPLES).occupancy
    Model.load(fixture).save(path)
    for model in Model.load(fixture), Model.load(path):
        assert (model.grid, model.labels) == (Grid(8, 5, 6), labels)
        assert [labels[index] for index in model.probabilities(cells).argmax(1)] == LABELS
        assert model.probabilities(cells[::8].mean(0)) == pytest.approx(chances, abs=1e-3)


@pytest.mark.parametrize(
    ('changes', 'cause'),
    [
        ({'version': 3}, 'format version 3.*upgrade'),
        ({'kind': 'action model'}, "it holds 'action model'"),
        ({'grid': [8, 5, 7]}, 'damaged'),
        ({'grid': [8, 5, 0]}, 'damaged'),
        ({'labels': ['a', 'b']}, 'one number for each label'),
        ({'labels': ['a', 'b', 'b']}, 'one number for each label'),
        ({'bias2': [0, np.nan, 0]}, 'one number for each label'),
        ({'activations': ['unit', 'new', 'identity']}, 'damaged'),
        ({'labels': np.array([print], object)}, 'damaged'),
    ],
)
def test_a_newer_or_unsound_model_is_refused_in_one_line(changes, cause, path):
    with np.load(MODEL) as arrays:
        np.savez(path, **{**arrays, **changes})
    assert re.search(cause, refusal(path))


def test_foreign_files_are_refused_in_one_line(path, monkeypatch):
    assert "it holds 'posture examples'" in refusal(EXAMPLES)
    assert "it holds 'posture model'" in refusal(MODEL, Examples.load)
    assert 'there is no' in refusal(path.with_name('missing.npz'))
    for content in b'', b'recording,label\n', pickle.dumps({'a': 1}):
        path.write_bytes(content)
        assert 'no posture model file' in refusal(path)
    np.savez(path, depth=np.zeros((1, 2, 2)))
    assert 'no posture model file' in refusal(path)
    monkeypatch.setattr(archives, 'MAX_BYTES', 1000)
    assert 'unpacks to more than' in refusal(MODEL)


@given(damages())
def test_a_damaged_model_is_refused_or_answers_as_before(path, damage):
    cells = np.full((8, 5, 6), 1 / 240)
    path.write_bytes(damage(EXTENDED.read_bytes()))
    try:
        model = Model.load(path)
    except InputError:
        refusal(path)
    else:
        assert np.array_equal(model.probabilities(cells), Model.load(EXTENDED).probabilities(cells))


def test_a_failed_write_leaves_the_old_file(tmp_path):
    class Unwritable:
        def __array__(self, *_, **__):
            raise OSError('the disk is full')

    path = tmp_path / 'model.npz'
    path.write_bytes(b'old')
    with pytest.raises(OSError, match='full'):
        archives.save_archive(path, 'kind', 1, {'first': [1], 'second': Unwritable()})
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], b'old')


def test_takes_add_up_and_another_grid_loses_nothing(tmp_path):
    path, cells = tmp_path / 'examples.npz', Examples.load(EXAMPLES).occupancy
    Examples.of_take('Yoga', cells[:3]).add_to(path)
    Examples.of_take(' yoga ', cells[3:5]).add_to(path)
    with pytest.raises(InputError, match='grids 1x1x1 and 8x5x6'):
        Examples.of_take('other', np.ones((1, 1, 1, 1))).add_to(path)
    both = Examples.load(path)
    assert (both.labels.tolist(), len(set(both.groups))) == (['Yoga'] * 5, 2)
    assert np.array_equal(both.occupancy, cells[:5])


def test_thinning_spares_rare_labels():
    thinned = Examples.load(EXAMPLES)[np.arange(18)].thinned(10)
    assert thinned.labels.tolist() == ['standing'] * 4 + ['arms_out'] * 4 + ['à genoux'] * 2
