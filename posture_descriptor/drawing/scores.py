"""Charts of a model's scores."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.figure import Figure

from posture_descriptor.drawing.charts import literal, save
from posture_descriptor.learning.scoring import Scores

if TYPE_CHECKING:
    from posture_descriptor.learning.tuning import Sweep

DPI = 110


def draw_confusion(scores: Scores, path: Path) -> None:
    """Colour shows the share of the true label's examples, and numbers count them."""
    rows, columns = scores.confusion.shape
    figure = Figure((3 + 0.4 * columns, 2.5 + 0.4 * rows))
    axes = figure.add_subplot()
    shares = scores.confusion / scores.counts[:, None]
    axes.imshow(shares, cmap='Blues', vmin=0, vmax=1)
    for row, column in np.argwhere(shares):
        colour = 'white' if shares[row, column] > 0.6 else 'black'
        count = str(scores.confusion[row, column])
        axes.text(column, row, count, color=colour, size=8, ha='center', va='center')
    axes.set_xticks(range(columns), list(map(literal, scores.answers)), rotation=45, ha='right')
    axes.set_yticks(range(rows), list(map(literal, scores.labels)))
    title = 'precision {precision:.3f}, recall {recall:.3f}, F1 {f1:.3f}'.format(**scores.macro)
    axes.set(xlabel='answer', ylabel='true label', title=title)
    save(figure, path, DPI)


def draw_sweep(sweep: 'Sweep', path: Path) -> None:
    figure = Figure((11, 3.4))
    panels = figure.subplots(1, 3, sharey=True)
    for axes, way in zip(panels, ('sections', 'circles', 'sectors'), strict=True):
        curve = sweep.curve(way)
        for measure, name in (('precision', 'precision'), ('recall', 'recall'), ('f1', 'F1')):
            axes.plot(list(curve), [macro[measure] for macro in curve.values()], '.-', label=name)
        axes.axvline(getattr(sweep.start, way), color='grey', linestyle=':')
        axes.set(xlabel=way, xticks=list(curve))
        axes.grid(alpha=0.3)
    panels[0].legend()
    figure.suptitle(f'Cross-validated, around grid {sweep.start}')
    save(figure, path, DPI)
