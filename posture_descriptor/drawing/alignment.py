"""Two performances laid over each other, with their timing and where they differ."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from posture_descriptor.descriptor import HEIGHT_PER_STATURE
from posture_descriptor.drawing.charts import COLUMNS, literal, save, side_by_side, spread_over
from posture_descriptor.sequences.alignment import DIFFERENT, Alignment

MOMENTS = 12
BLUE, ORANGE = np.array([[0.2, 0.55, 0.95], [1.0, 0.6, 0.2]])


def draw_alignment(
    alignment: Alignment, path: str | Path, names: Sequence[str] = ('first', 'second')
) -> None:
    first, second = map(literal, names)
    times = alignment.first.times
    figure = Figure((12, 6.5), constrained_layout=True)
    panels = figure.subplot_mosaic('aaa;bcc;bdd')

    rows = spread_over(np.arange(len(times)), MOMENTS)
    ours = side_by_side(alignment.first, rows)[..., None]
    theirs = side_by_side(alignment.second, alignment.partners[rows])[..., None]
    panels['a'].imshow((1 - ours * (1 - BLUE)) * (1 - theirs * (1 - ORANGE)))
    pairs = [f'{times[row]:.2f} s\n{alignment.times[row]:.2f} s' for row in rows]
    panels['a'].set_xticks((np.arange(len(rows)) + 0.5) * COLUMNS, pairs)
    panels['a'].set(yticks=[], title=f'{first} (blue) and {second} (orange) at matching moments')

    panels['b'].plot(times[[0, -1]], alignment.times[[0, -1]], ':', color='grey')
    panels['b'].plot(times, alignment.times)
    panels['b'].set(xlabel=f'{first}, s', ylabel=f'{second}, s')

    panels['c'].plot(times, alignment.distances)
    panels['c'].axhline(DIFFERENT, color='grey', linestyle=':')
    for difference in alignment.differences():
        panels['c'].axvspan(difference.start, difference.end, color='red', alpha=0.15)
    panels['c'].set(ylabel='distance', ylim=(0, None))

    gaps = np.sqrt(alignment.gaps.sum(2)).T
    heights = (np.arange(len(gaps)) + 0.5) / len(gaps) * HEIGHT_PER_STATURE
    top = max(gaps.max(), DIFFERENT / 2)
    panels['d'].pcolormesh(
        times, heights, gaps, shading='nearest', cmap='Reds', vmin=0, vmax=top, rasterized=True
    )
    panels['d'].set(xlabel=f'{first}, s', ylabel='height / stature')
    panels['d'].sharex(panels['c'])
    save(figure, path)
