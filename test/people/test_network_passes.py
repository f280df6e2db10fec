"""The network runs more often when masks cannot be propagated surely."""

from dataclasses import replace

import pytest
from support.rooms import WALL, rendered

from posture_descriptor import Describer, Grid
from posture_descriptor.people.network import Network
from training.simulator.actor import Actor


@pytest.mark.parametrize(
    ('posture', 'fps', 'turning', 'fewest', 'most'),
    [
        ('standing', 10, 0, 1, 3),
        ('standing', 10, 10, 3, 4),
        ('standing', 5, 10, 5, 5),
        ('lying', 10, 10, 5, 5),
        ('standing', 10, 45, 8, 10),
    ],
)
def test_passes_in_a_second(monkeypatch, posture, fps, turning, fewest, most):
    def viewpoint(time):
        return replace(WALL, yaw=turning * (time - 1.5))

    frames = rendered(Actor((3.2, 0), 100, posture), viewpoint=viewpoint, seconds=2, fps=fps)
    describer, passes, predict = Describer(Grid()), [], Network.predict
    for frame in frames[:fps]:
        describer.describe(frame)
    monkeypatch.setattr(Network, 'predict', lambda *given: passes.append(1) or predict(*given))
    for frame in frames[fps : 2 * fps]:
        describer.describe(frame)
    assert fewest <= len(passes) <= most
