import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import accuracy_score, precision_recall_fscore_support
from support.scenes import reports
from support.taught import take

from posture_descriptor.learning.scoring import SEVERAL, Scores, answer


@given(st.lists(st.tuples(st.sampled_from('abc'), st.sampled_from('abcd')), min_size=1))
def test_scores_agree_with_scikit_learn(pairs):
    truths, given = zip(*pairs, strict=True)
    result = json.loads(json.dumps(Scores.of(truths, given).as_json()))
    expected = precision_recall_fscore_support(
        truths, given, labels=sorted(set(truths)), average=None, zero_division=0
    )
    for name, values in zip(('precision', 'recall', 'f1'), expected, strict=False):
        assert [scores[name] for scores in result['classes'].values()] == pytest.approx(values)
        assert result[name] == pytest.approx(values.mean())
    assert result['accuracy'] == pytest.approx(accuracy_score(truths, given))


def test_the_table():
    assert Scores.of('aab', ['a', 'unknown', 'a']).as_table().splitlines() == [
        'label       precision  recall     F1   count',
        'a               0.500   0.500  0.500       2',
        'b               0.000   0.000  0.000       1',
        'macro mean      0.250   0.250  0.250       3',
        'accuracy 0.333: 2 of 3 wrong',
    ]


def test_a_room_is_scored_by_the_steadied_label_of_exactly_one_person():
    (report,) = reports(take('standing')[:1], segmented=True)
    posture = replace(report.postures[0], label='unknown', frame_label='sitting')
    none, one, two = (replace(report, postures=(posture,) * count) for count in range(3))
    assert [answer(r, segmented=False) for r in (none, one, two)] == ['nobody', 'unknown', SEVERAL]
    assert answer(one, segmented=True) == 'sitting'
