"""The shipped models on real recordings, with default settings: python -m bench.accuracy"""

import argparse
import csv
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import islice
from pathlib import Path
from statistics import mean, median

from posture_descriptor import Classifier, Describer, DescribeSettings, Frame, Model, open_recording
from posture_descriptor.learning.scoring import Scores, answer
from posture_descriptor.pipeline.playback import play
from posture_descriptor.results import Report

DATA = Path(__file__).parents[2] / 'shared' / 'data'
WITH_A_BYSTANDER = ('fall-13', 'fall-14')
SLOW = 6  # every sixth frame of 30 fps
HELD_FOR = 40  # seconds


def played(frames: Iterable[Frame], segmented: bool = False) -> list[Report]:
    model = Model.load()
    describer = Describer(model.grid, DescribeSettings(segmented=segmented))
    return [item.report for item in play(frames, describer, Classifier(model)) if item.report]


@cache
def reports(path: Path, every: int = 1, segmented: bool = False) -> list[Report]:
    return played(islice(open_recording(path), 0, None, every), segmented)


def rows_of(table: Path) -> list[dict[str, str]]:
    with table.open(newline='') as file:
        return list(csv.DictReader(file))


def report_of(folder: Path, row: dict[str, str], segmented: bool = False) -> Report:
    return reports(folder / row['recording'], 1, segmented)[int(row['frame'])]


def room_answer(row: dict[str, str], report: Report) -> str:
    labels = [posture.label for posture in report.postures]
    if row['recording'].startswith(WITH_A_BYSTANDER) and len(labels) == 2:
        return row['label'] if row['label'] in labels else labels[0]
    return answer(report, segmented=False)


def cut_out(folder: Path) -> Iterator[str]:
    rows = rows_of(folder / 'postures.csv')
    answers = (answer(report_of(folder, row, True), segmented=True) for row in rows)
    scores = Scores.of((row['label'] for row in rows), answers)
    yield f'macro F1 {scores.macro["f1"]:.3f}, {scores.errors} of {len(rows)} frames wrong'


def postures(folder: Path) -> Iterator[str]:
    rows = rows_of(folder / 'postures.csv')
    answers = (room_answer(row, report_of(folder, row)) for row in rows)
    scores = Scores.of((row['label'] for row in rows), answers)
    yield f'accuracy {scores.accuracy:.3f}, {scores.errors} of {len(rows)} frames wrong'
    recalls = zip(scores.labels, scores.recall, strict=True)
    yield 'recall: ' + ', '.join(f'{label} {recall:.3f}' for label, recall in recalls)


def falls(folder: Path) -> Iterator[str]:
    rows = rows_of(folder / 'falls.csv')
    for every in (1, SLOW):
        delays, missed, false = [], [], []
        for row in rows:
            seen = reports(folder / row['recording'], every, False)
            alarms = [i * every for i, r in enumerate(seen) for e in r.events if e.type == 'fall']
            if row['fall'] == '1' and alarms:
                delays.append((alarms[0] - int(row['first_lying'])) / 30)
            elif row['fall'] == '1' or alarms:
                (false if alarms else missed).append(Path(row['recording']).stem)
        yield f'at {30 // every} fps: {len(delays)} falls raised, missed {missed}, false {false}'
        if delays:
            yield f'  delay: median {median(delays):.2f} s, longest {max(delays):.2f} s'


def counts(folder: Path) -> Iterator[str]:
    right: dict[str, list[bool]] = {'empty': [], 'occupied': []}
    for row in rows_of(folder / 'people.csv'):
        count, least = len(report_of(folder, row).postures), int(row['at_least'])
        right['occupied' if least else 'empty'].append(least <= count <= int(row['at_most']))
    for name, frames in right.items():
        yield f'right count in {sum(frames)} of {len(frames)} {name} frames ({mean(frames):.0%})'


def is_right(row: dict[str, str], report: Report) -> bool:
    """The count is in the row's range, and each posture that it lists is reported."""
    labels = Counter(posture.label for posture in report.postures)
    missing = Counter(filter(None, row['postures'].split('|'))) - labels
    return int(row['at_least']) <= labels.total() <= int(row['at_most']) and not missing


def situations(folder: Path) -> Iterator[str]:
    right, lying = defaultdict(list), 0
    for row in rows_of(folder / 'people.csv'):
        report = report_of(folder, row)
        right[row['situation']].append(is_right(row, report))
        if row['situation'] == 'bed' and Path(row['recording']).stem.endswith(('_0', '_1')):
            right['bed, uncovered'].append(is_right(row, report))
        lying += row['situation'] == 'low' and any(p.label == 'lying' for p in report.postures)
    yield from (f'{name}: {sum(frames)} of {len(frames)}' for name, frames in right.items())
    yield f'low frames with someone lying: {lying}'


def stills(folder: Path) -> Iterator[str]:
    rows = [row for row in rows_of(folder / 'people.csv') if row['situation'] in ('empty', 'bed')]
    alarms = []
    for row in rows:
        frame = next(islice(open_recording(folder / row['recording']), int(row['frame']), None))
        seen = played(held(frame, HELD_FOR))
        if any(event.type in ('fall', 'on_floor') for report in seen for event in report.events):
            alarms.append(f'{Path(row["recording"]).stem}:{row["frame"]}')
    yield f'alarms from {len(rows)} empty and bed frames held for {HELD_FOR} s: {alarms}'


def held(frame: Frame, seconds: int, fps: int = 3) -> Iterator[Frame]:
    """With a millimetre of flicker, or the camera would count as frozen."""
    for index in range(seconds * fps):
        depth = frame.depth + (frame.depth > 0) * frame.depth.dtype.type(index % 2)
        yield replace(frame, depth=depth, stamp_ns=index * 10**9 // fps)


SETS = {
    'utd_mhad': (cut_out,),
    'urfd': (postures, falls),
    'urfd_panning': (postures, falls),
    'urfd_still': (postures,),
    'rooms': (counts,),
    'classroom': (counts,),
    'field': (situations,),
    'field_held': (stills,),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('unpacked', type=Path, help="the folder that the data's unpack.py filled")
    parser.add_argument('--data', type=Path, default=DATA, help='holds utd_mhad and classroom')
    parser.add_argument('--only', nargs='+', choices=SETS, default=list(SETS))
    options = parser.parse_args()
    for name in options.only:
        folder = options.data if name in ('utd_mhad', 'classroom') else options.unpacked
        folder /= name.removesuffix('_held')
        print(name)
        for measure in SETS[name]:
            for line in measure(folder):
                print(f'  {line}', flush=True)


if __name__ == '__main__':
    main()
