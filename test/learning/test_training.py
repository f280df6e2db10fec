from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.scenes import shipped_model
from support.taught import answers, examples

from posture_descriptor import (
    DescribeSettings,
    Grid,
    InputError,
    Model,
    Performance,
    open_recording,
)
from posture_descriptor.learning import training
from posture_descriptor.learning.augmentation import augmented, counted, mirror_labels, scattered
from posture_descriptor.learning.examples import SHIPPED_EXAMPLES, Examples
from posture_descriptor.learning.folds import FOLDS, folds_of
from posture_descriptor.learning.svm import Setting, machines, sharpness
from posture_descriptor.learning.training import BEST, PLAIN, train_postures
from posture_descriptor.postures.features import Features
from posture_descriptor.postures.model import through

POSTURES = 'standing', 'arms_out', 'left_out', 'right_out'


@pytest.mark.parametrize(('method', 'least'), [(BEST, 1), (PLAIN, 0.7)])
def test_postures_are_known_on_a_new_person(method, least):
    trained, stranger = train_postures(examples(POSTURES), method), examples(POSTURES, (2,))
    assert (answers(trained.model, stranger.occupancy) == stranger.labels).mean() >= least
    assert trained.setting in method.settings
    assert trained.scores.counts.sum() == len(examples(POSTURES))


def test_descriptors_alone_teach_and_always_give_the_same_model():
    recorded, stranger = replace(examples(POSTURES[:2]), points=None), examples(POSTURES[:2], (2,))
    first, second = (train_postures(recorded).model.probabilities(stranger.occupancy) for _ in 'ab')
    assert np.array_equal(first, second)
    assert first.argmax(1).tolist() == (stranger.labels == 'standing').tolist()
    assert first.max(1).min() > 0.6


def test_one_example_of_each_posture_is_enough():
    few = examples(POSTURES[:2], (0,))[np.array([0, -1])]
    trained = train_postures(few)
    assert trained.scores is None
    assert answers(trained.model, few.occupancy) == few.labels.tolist()


def test_labels_that_mean_nothing_get_low_scores_and_low_confidence():
    """Were copies of an example on both sides of a fold, both would be high."""
    rng, count = np.random.default_rng(0), 40
    cells = rng.dirichlet(np.ones(64), count).reshape(-1, 4, 4, 4).astype(np.float32)
    labels, groups = np.array(['a', 'b'] * (count // 2)), np.arange(count).astype(str)
    noise = Examples(cells, labels, groups)[np.repeat(np.arange(count), 2)]
    trained = train_postures(noise)
    assert trained.scores.accuracy < 0.75
    assert trained.model.probabilities(cells[:, ::-1]).max(1).mean() < 0.7


def test_calibration_recovers_the_true_odds():
    rng = np.random.default_rng(0)
    decisions = rng.normal(0, 0.5, (5000, 3))
    labels = (4 * decisions + rng.gumbel(size=decisions.shape)).argmax(1)
    assert sharpness(decisions, labels) == pytest.approx(4, rel=0.1)


def test_bags_give_the_mean_of_their_machines():
    rng = np.random.default_rng(0)
    values, labels = rng.normal(0, 0.5, (60, 4)).astype(np.float32), np.arange(60) % 3
    bags = np.arange(40), np.arange(20, 60)
    first, second, both = (
        through(machines(values, labels, chosen, 3, Setting(2, 0.5)), values)
        for chosen in (bags[:1], bags[1:], bags)
    )
    assert both == pytest.approx((first + second) / 2, abs=1e-3)


def test_a_model_needs_two_postures_and_has_limits(monkeypatch):
    with pytest.raises(InputError, match='--with-shipped'):
        train_postures(examples(('standing',)))
    with pytest.raises(InputError, match='too many to train on'):
        training.check_size(Grid(30, 30, 30))
    monkeypatch.setattr(training, 'MOST_LABELS', 3)
    with pytest.raises(InputError, match='there are 4 labels'):
        train_postures(examples(POSTURES))


def test_a_mirror_image_is_used_only_where_its_label_is_known():
    assert mirror_labels(examples(POSTURES), BEST.features) == {
        'standing': 'standing',
        'arms_out': 'arms_out',
        'left_out': 'right_out',
        'right_out': 'left_out',
    }
    assert 'left_out' not in mirror_labels(examples(POSTURES[:3]), BEST.features)


def test_a_rare_posture_gets_as_many_variants_as_a_common_one():
    skewed = examples(POSTURES[:2], (0,))[np.arange(5)]
    made = list(islice(augmented(skewed, BEST.features), 20))
    assert [item.label for item in made].count('arms_out') == 10
    assert all(skewed.labels[item.origin] == item.label for item in made)


def test_points_give_back_their_occupancy():
    taught = examples(POSTURES[:2])
    for cells, points in zip(taught.occupancy, taught.points, strict=True):
        for again in points, scattered(np.random.default_rng(0), cells):
            assert np.abs(counted(again, taught.grid) - cells).sum() < 0.05


@given(st.tuples(*[st.integers(1, 7)] * 3), st.booleans())
def test_features_of_any_grid_are_the_same_alone_and_in_a_batch(shape, edges):
    cells = np.random.default_rng(0).random((2, 3, *shape))
    features = Features(edges=edges)
    assert features(cells)[1, 2] == pytest.approx(features(cells[1, 2]), abs=1e-3)


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 9)), min_size=1, max_size=60))
def test_folds_keep_groups_whole_or_else_blocks_of_time(pairs):
    labels, groups = np.array(pairs).T
    folds = folds_of(labels, groups)
    spread = np.array([len(set(groups[labels == label])) > 1 for label in labels])
    for group in set(groups):
        assert len(set(folds[spread & (groups == group)])) <= 1
    for label in set(labels[~spread]):
        blocks = folds[labels == label].tolist()
        assert blocks == sorted(blocks)
        assert len(set(blocks)) == min(len(blocks), FOLDS)


def test_the_shipped_examples_match_the_shipped_model():
    simulated = Examples.load(SHIPPED_EXAMPLES)
    assert set(simulated.labels) == set(shipped_model().labels)
    assert (answers(shipped_model(), simulated.occupancy) == simulated.labels).mean() > 0.8


def test_a_new_posture_leaves_the_shipped_ones_as_they_were():
    recorded = Examples.of_take('arms_out', examples(('arms_out',)).occupancy)
    model = training.extend_shipped(recorded).model
    assert model.labels == ('arms_out', *shipped_model().labels)
    assert set(answers(model, examples(('arms_out',), (2,)).occupancy)) == {'arms_out'}
    others = examples(('standing', 'crouching', 'lying', 'hand_raised'), (2,)).occupancy
    assert answers(model, others) == answers(shipped_model(), others)
    assert model.probabilities(others).sum(1) == pytest.approx(1, abs=1e-5)


def test_what_is_unlike_every_example_gets_no_label(tmp_path):
    train_postures(examples(POSTURES)).model.save(tmp_path / 'model.npz')
    model = Model.load(tmp_path / 'model.npz')
    assert model.probabilities(examples(POSTURES, (2,)).occupancy).sum(1).min() > 0.9
    assert model.probabilities(examples(('lying', 'crouching'), (2,)).occupancy).max() < 0.1


def test_a_posture_taught_by_one_person_is_not_that_person():
    frames = open_recording(Path(__file__).parents[2] / 'resource' / 'demo.npz')
    demo = Performance.of(frames, settings=DescribeSettings(segmented=True))
    waving = demo.occupancy[(demo.times >= 2.6) & (demo.times <= 4)]
    model = training.extend_shipped(Examples.of_take('waving', waving)).model
    assert set(answers(model, waving)) == {'waving'}
    assert set(answers(model, demo.occupancy[:31])) == {'standing'}
