"""Key postures as mean silhouettes, each recording as a strip of them, and the distance matrix."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.spatial.distance import cdist

from posture_descriptor.arrays import Array
from posture_descriptor.drawing.charts import literal, save, silhouette, spread_over
from posture_descriptor.sequences.key_postures import KeyPostures

PER_ROW = 8
MOST_AVERAGED, MOST_COMPARED, MOST_STRIPS, MOST_IN_STRIP = 60, 600, 6, 20
COLOURS = [colormaps[name](i)[:3] for name, n in (('tab10', 10), ('tab20b', 20)) for i in range(n)]


def draw_key_postures(found: KeyPostures, path: str | Path, names: Sequence[str] = ()) -> None:
    """Strips are drawn for the first few performances, which `names` name."""
    means = [_mean_silhouette(found, posture) for posture in range(found.count)]
    rows, strips = -(-found.count // PER_ROW), min(len(found.performances), MOST_STRIPS)
    heights = 2.1 * rows, 1.7 * strips, 4
    figure = Figure((12, sum(heights)), constrained_layout=True)
    top, middle, bottom = figure.subfigures(3, squeeze=False, height_ratios=heights)[:, 0]
    for posture, mean in enumerate(means):
        axes = top.add_subplot(rows, min(found.count, PER_ROW), posture + 1)
        axes.imshow(mean)
        axes.set_title(found.name(posture), color=_colour(posture))
        axes.set_axis_off()
    panels = middle.subplots(2 * strips, gridspec_kw={'height_ratios': [4, 1] * strips})
    for index, (above, below) in enumerate(np.reshape(panels, (strips, 2))):
        _strip(above, below, found, index, means)
        above.set_title(literal(names[index]) if names else '', loc='left', size=10)
    _matrix(bottom.add_subplot(1, 2 if found.spreads else 1, 1), found)
    if found.spreads:
        axes = bottom.add_subplot(1, 2, 2)
        counts = range(1, len(found.spreads) + 1)
        axes.plot(counts, found.spreads, '.-')
        axes.axvline(found.count, color='grey', linestyle=':')
        axes.set(xlabel='key postures', ylabel='distance to the nearest', xticks=counts)
    save(figure, path)


def _colour(posture: int) -> tuple[float, ...]:
    return tuple(COLOURS[posture % len(COLOURS)])


def _mean_silhouette(found: KeyPostures, posture: int) -> Array:
    members = [
        (index, row)
        for index, postures in enumerate(found.postures)
        for row in np.flatnonzero(postures == posture)
    ]
    chosen = spread_over(np.array(members), MOST_AVERAGED)
    mean = np.mean([silhouette(found.performances[index], row) for index, row in chosen], 0)
    return np.asarray(1 - mean[..., None] * (1 - np.array(_colour(posture))))


def _strip(above: Axes, below: Axes, found: KeyPostures, index: int, means: list[Array]) -> None:
    """The key posture at even moments, over a bar that shows every segment."""
    times, postures = found.performances[index].times, found.postures[index]
    step = float(np.median(np.diff(times))) if len(times) > 1 else 1.0
    start, end = times[0], times[-1] + step
    moments = start + (np.arange(MOST_IN_STRIP) + 0.5) / MOST_IN_STRIP * (end - start)
    shown = postures[np.searchsorted(times, moments, 'right') - 1]
    above.imshow(np.hstack([means[posture] for posture in shown]), aspect='auto')
    above.set_axis_off()
    segments = found.segments(index)
    bars = [(segment.start, segment.end - segment.start + step) for segment in segments]
    below.broken_barh(bars, (0, 1), facecolors=[_colour(segment.posture) for segment in segments])
    below.set(xlim=(start, end), ylim=(0, 1), yticks=[])
    below.xaxis.set_major_formatter('{x:g} s')


def _matrix(axes: Axes, found: KeyPostures) -> None:
    places = np.concatenate(found.places)
    chosen = spread_over(places, MOST_COMPARED)
    image = axes.imshow(cdist(chosen, chosen), extent=(0, len(places), len(places), 0))
    axes.set(xlabel='frame', ylabel='frame')
    axes.figure.colorbar(image, ax=axes, label='distance')
