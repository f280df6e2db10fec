"""Each walk's heel strikes, its path from above, and its left and right half-cycles."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from posture_descriptor.drawing.charts import literal, save
from posture_descriptor.sequences.gait import SIDES, Gait
from posture_descriptor.sequences.steps import reach_of
from posture_descriptor.sequences.strides import AHEAD, FEET

COLOURS = {'left': 'tab:red', 'right': 'tab:blue'}


def draw_gait(named: Sequence[tuple[str, Gait | str]], path: str | Path) -> None:
    """Text in place of a gait says why there is none."""
    figure = Figure((12, 3.2 * len(named)), constrained_layout=True)
    parts = figure.subfigures(len(named), squeeze=False)[:, 0]
    for (name, gait), part in zip(named, parts, strict=True):
        part.suptitle(literal(f'{name}: {gait if isinstance(gait, str) else gait.summary}'))
        if not isinstance(gait, str):
            panels = part.subplots(1, 3, gridspec_kw={'width_ratios': (2, 1, 1)})
            for draw, axes in zip((_strikes, _path, _half_cycles), panels, strict=True):
                draw(axes, gait)
    save(figure, path)


def _strikes(axes: Axes, gait: Gait) -> None:
    for bout in gait.bouts:
        axes.plot(*reach_of(bout), color='black')
    for side, colour in COLOURS.items():
        times = [step.time for step in gait.steps if step.side == side]
        axes.vlines(times, 0, 1, colour, transform=axes.get_xaxis_transform(), label=side)
    axes.set(xlabel='seconds', ylabel='reach of the feet, m')
    axes.legend(loc='lower right', title='heel strike')


def _path(axes: Axes, gait: Gait) -> None:
    for bout in gait.bouts:
        axes.plot(-bout.trunk[:, 1], bout.trunk[:, 0], color='black')
        for side, colour in COLOURS.items():
            times = [step.time for step in gait.steps if step.side == side]
            x, y = (np.interp(times, bout.times, way, np.nan, np.nan) for way in bout.trunk.T)
            axes.plot(-y, x, 'o', color=colour)
    axes.plot(0, 0, '^', color='grey')
    axes.set(xlabel='right of the camera, m', ylabel='ahead of it, m')
    axes.axis('equal')


def _half_cycles(axes: Axes, gait: Gait) -> None:
    for run in gait.runs:
        for sign, side in SIDES.items():
            feet = run.half_cycles[run.sides == sign, :, FEET, AHEAD]
            axes.plot(run.phases, feet.T, color=COLOURS[side], alpha=0.7)
    axes.set(xlabel='steps from its heel strike', ylabel='foot ahead of an even walk, m')
