"""Each recording as a strip of postures, walks, rises and tests, beside where its time went."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from posture_descriptor.drawing.charts import literal, save
from posture_descriptor.sequences.chair_tests import TITLES

MOST_CAPTIONS = 20  # in one lane
Row = Mapping[str, Any]


def draw_summary(named: Sequence[tuple[str, Row]], path: str | Path) -> None:
    """The rows are those of `summary --json`."""
    figure = Figure((12, 3.4 * len(named)), constrained_layout=True)
    panels = figure.subplots(len(named), 2, squeeze=False, gridspec_kw={'width_ratios': (3, 1)})
    labels = dict.fromkeys(label for _, row in named for label in row['seconds'])
    colours = {label: f'C{index}' for index, label in enumerate(labels)}
    for (name, row), (strip, bars) in zip(named, panels, strict=True):
        strip.set_title(literal(name), loc='left')
        _lanes(strip, row, colours)
        _totals(bars, row, colours)
    save(figure, path)


def _lanes(axes: Axes, row: Row, colours: Mapping[str, str]) -> None:
    lanes = [
        (label, [bout for bout in row['bouts'] if bout['label'] == label], '', colours[label])
        for label in dict.fromkeys(bout['label'] for bout in row['bouts'])
    ]
    lanes.append(('walks', row['walks'], '{distance:.1f} m\n{speed:.2f} m/s', 'silver'))
    lanes.append(('rises', row['sit_to_stand'], '{seconds:.1f} s', 'silver'))
    for name, (title, result) in TITLES.items():
        if tests := [test for test in row['tests'] if test['name'] == name]:
            lanes.append((title, tests, result, 'gold'))
    for level, (_, spans, caption, colour) in enumerate(lanes):
        bars = [(span['start'], span['seconds']) for span in spans]
        axes.broken_barh(bars, (level - 0.35, 0.7), color=colour)
        for span in spans if len(spans) <= MOST_CAPTIONS else ():
            middle = span['start'] + span['seconds'] / 2
            axes.text(middle, level, caption.format(**span), ha='center', va='center', size=8)
    axes.set_yticks(range(len(lanes)))
    axes.set_yticklabels([literal(lane[0]) for lane in lanes])
    axes.set(xlim=(0, row['duration'] or 1), ylim=(len(lanes) - 0.4, -0.6), xlabel='seconds')


def _totals(axes: Axes, row: Row, colours: Mapping[str, str]) -> None:
    bars = [(label, seconds, colours[label]) for label, seconds in row['seconds'].items()]
    bars += [(f'in {zone}', sum(own.values()), 'grey') for zone, own in row['zones'].items()]
    bars.append(('nobody in view', row['empty'], 'silver'))
    names, seconds, shades = zip(*bars, strict=True)
    axes.barh(range(len(bars)), seconds, color=shades, tick_label=list(map(literal, names)))
    axes.invert_yaxis()
    axes.set_xlabel('seconds in all')
