"""Each recording's movement, beside the actions that it is most like."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from posture_descriptor.drawing.charts import literal, save, side_by_side, spread_over
from posture_descriptor.results import NOBODY
from posture_descriptor.sequences.actions import ActionModel
from posture_descriptor.sequences.sequence import DescriptorSequence

MOMENTS, LIKELIEST = 10, 4


def draw_actions(
    model: ActionModel, named: Sequence[tuple[str, DescriptorSequence | None]], path: str | Path
) -> None:
    """None stands for a recording of nobody."""
    figure = Figure((12, 1.6 * len(named)), constrained_layout=True)
    panels = figure.subplots(len(named), 2, squeeze=False, gridspec_kw={'width_ratios': (4, 1)})
    for (name, performance), (strip, bars) in zip(named, panels, strict=True):
        strip.set_axis_off()
        if performance is None:
            strip.set_title(literal(f'{name}: {NOBODY}'), loc='left')
            bars.set_axis_off()
            continue
        chances = model.probabilities(performance)
        rows = spread_over(np.arange(len(performance.times)), MOMENTS)
        strip.imshow(side_by_side(performance, rows), cmap='Blues', vmin=0, vmax=1)
        strip.set_title(literal(f'{name}: {model.best(chances)[0]}'), loc='left')
        best = np.argsort(chances)[-LIKELIEST:]
        labels = [literal(model.labels[index]) for index in best]
        bars.barh(range(len(best)), chances[best], tick_label=labels)
        bars.set_xlim(0, 1)
    save(figure, path)
