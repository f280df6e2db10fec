"""Each walk's heel strikes, its footprints from above, and its left and right steps."""

from collections.abc import Sequence
from pathlib import Path
from textwrap import fill

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from posture_descriptor.drawing.charts import literal, save
from posture_descriptor.sequences.gait import SIDES, Gait
from posture_descriptor.sequences.steps import reach_of

COLOURS = {'left': 'tab:red', 'right': 'tab:blue'}


def draw_gait(named: Sequence[tuple[str, Gait | str]], path: str | Path) -> None:
    """Text in place of a gait says why there is none."""
    figure = Figure((12, 3.2 * len(named)), constrained_layout=True)
    parts = figure.subfigures(len(named), squeeze=False)[:, 0]
    for (name, gait), part in zip(named, parts, strict=True):
        title = f'{name}: {gait if isinstance(gait, str) else gait.summary}'
        part.suptitle(literal(fill(title, 130)))
        if not isinstance(gait, str):
            panels = part.subplots(1, 3, gridspec_kw={'width_ratios': (2, 1, 1)})
            for draw, axes in zip((_strikes, _footprints, _lengths), panels, strict=True):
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


def _footprints(axes: Axes, gait: Gait) -> None:
    for bout in gait.bouts:
        x, y = (bout.trunk @ bout.axes).T
        axes.plot(-y, x, color='black')
    for run in gait.runs:
        for sign, side in SIDES.items():
            x, y = (run.prints[run.sides == sign] @ run.axes).T
            axes.plot(-y, x, 'o', color=COLOURS[side])
    axes.plot(0, 0, '^', color='grey')
    axes.set(xlabel='right of the camera, m', ylabel='ahead of it, m')
    axes.axis('equal')


def _lengths(axes: Axes, gait: Gait) -> None:
    for place, (side, colour) in enumerate(COLOURS.items()):
        lengths = [step.length for step in gait.steps if step.side == side and step.length]
        axes.plot([place - 0.1] * len(lengths), lengths, '.', color=colour)
        if mean := gait.figures.get(f'{side}_length'):
            axes.errorbar(place + 0.1, mean.value, mean.margin, fmt='o', color=colour, capsize=4)
    axes.set(xlim=(-0.5, 1.5), xticks=(0, 1), xticklabels=list(COLOURS))
    axes.set_ylim(0, 1.1 * axes.get_ylim()[1])
    axes.set_ylabel('step length and 95% interval, m')
