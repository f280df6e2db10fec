import numpy as np
import pytest

from posture_descriptor.people.measures import Shape, top_and_support


@pytest.mark.parametrize(
    ('length', 'lowest', 'support'),
    [(1.7, 0.05, 0), (1.7, 0.3, 0.26), (0.6, 0.3, 0)],
    ids=['on the floor', 'on a low bed', 'only the top shows'],
)
def test_what_someone_lies_on(length, lowest, support):
    points = np.random.default_rng(0).uniform(
        (0, 0, lowest), (length, 0.4, lowest + 0.14), (500, 3)
    )
    assert top_and_support(Shape.of(points.T), False)[1] == pytest.approx(support, abs=0.02)
