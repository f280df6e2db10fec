"""Measures the movement commands and own postures: python -m bench.movement"""

import argparse
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from bench import chairs, exercises, own_postures, streams, walking
from posture_descriptor import (
    ActionModel,
    DescribeSettings,
    Frame,
    Performance,
    align,
    key_postures,
    open_recording,
    train_actions,
)
from posture_descriptor.learning.label_table import Row, read_labels

DATA = Path(__file__).parents[2] / 'shared' / 'data'
PARTS = 'keyposes', 'align', 'actions', 'streams', 'small', 'counts', 'summary', 'gait', 'unknown'
SEGMENTED = DescribeSettings(segmented=True)
DEPTH_NOISE, LOST = 10, 0.1  # millimetres, and the share of pixels


@cache
def performance(path: Path) -> Performance:
    return Performance.of(open_recording(path), settings=SEGMENTED)


def wave_purity(msr: Path) -> None:
    """Purity: the share of labelled frames that have the commonest label of their key posture."""
    rows = [row for name in ('train', 'test') for row in read_labels(msr / f'postures_{name}.csv')]
    for subject in (1, 2, 5, 6, 7, 8, 9, 10):
        paths = [path.resolve() for path in sorted(msr.glob(f'a02_s{subject:02}_*.npz'))]
        found = key_postures([performance(path) for path in paths])
        labels = [Counter() for _ in range(found.count)]
        for row in rows:
            if row.recording in paths:
                index = paths.index(row.recording)
                place = np.searchsorted(found.performances[index].frames, row.frame)
                labels[found.postures[index][place]][row.label] += 1
        total = sum(counts.total() for counts in labels)
        purity = sum(max(counts.values(), default=0) for counts in labels) / total
        print(f'subject {subject:2}: K {found.count}, purity {purity:.3f} of {total} frames')


def warped(rng: np.random.Generator, frames: Sequence[Frame]) -> tuple[list[Frame], np.ndarray]:
    """A noisy copy whose pace wanders between half and double, and each frame's source."""
    count = round(len(frames) * rng.uniform(0.7, 1.4))
    pace = 2 ** np.interp(np.linspace(0, 4, count - 1), range(5), rng.uniform(-1, 1, 5))
    sources = (np.r_[0, np.cumsum(pace)] / pace.sum() * (len(frames) - 1)).round().astype(int)
    copy = []
    for index, source in enumerate(sources):
        depth = frames[source].depth
        noisy, kept = depth.copy(), depth > 0
        count = np.count_nonzero(kept)
        noisy[kept] = rng.normal(depth[kept], DEPTH_NOISE) * (rng.random(count) > LOST)
        copy.append(replace(frames[source], depth=noisy, stamp_ns=round(index / 15 * 1e9)))
    return copy, sources


def warp_errors(rows: Sequence[Row]) -> None:
    rng, errors = np.random.default_rng(0), []
    for row in rows:
        original = performance(row.recording)
        frames, sources = warped(rng, list(open_recording(row.recording)))
        copy = Performance.of(frames, settings=SEGMENTED)
        matches = original.frames[align(copy, original).partners]
        errors.append(np.abs(matches - sources[copy.frames]).mean())
    print(
        f'{len(errors)} warped copies: mean error {np.mean(errors):.2f} frames, worst recording '
        f'{max(errors):.2f}, {np.mean(np.less(errors, 1)):.3f} of them under one frame'
    )


def trained(rows: Sequence[Row]) -> ActionModel:
    return train_actions([performance(row.recording) for row in rows], [row.label for row in rows])


def wrong(model: ActionModel, rows: Sequence[Row]) -> int:
    return sum(model.predict(performance(row.recording))[0] != row.label for row in rows)


def show_accuracy(name: str, errors: int, count: int) -> None:
    print(f'{name}: accuracy {1 - errors / count:.3f}, {errors} of {count} wrong', flush=True)


def one_subject_out(name: str, rows: Sequence[Row]) -> None:
    errors = 0
    for subject in {row.subject for row in rows}:
        model = trained([row for row in rows if row.subject != subject])
        errors += wrong(model, [row for row in rows if row.subject == subject])
    show_accuracy(f'{name}, one subject out', errors, len(rows))


def directions(train: Sequence[Row], test: Sequence[Row]) -> None:
    """Drawing a circle, an X and a tick, and each of them played backwards as a further action."""

    def both_ways(rows: Sequence[Row]) -> tuple[list[Performance], list[str]]:
        drawing = [row for row in rows if row.label.startswith('draw')]
        takes = [performance(row.recording) for row in drawing]
        takes += [replace(take, occupancy=take.occupancy[::-1]) for take in takes]
        return takes, [row.label + way for way in ('', ' backwards') for row in drawing]

    model, (takes, labels) = train_actions(*both_ways(train)), both_ways(test)
    errors = sum(model.predict(take)[0] != label for take, label in zip(takes, labels, strict=True))
    show_accuracy(f'MSR, {len(model.labels)} drawing actions with directions', errors, len(takes))


def accuracy(train: list[Row], test: list[Row], utd: Path) -> None:
    performance.cache_clear()
    start = time.process_time()
    model = trained(train)
    print(f'read {len(train)} recordings and trained in {time.process_time() - start:.0f} s')
    show_accuracy('MSR, subjects 1-5 train', wrong(model, test), len(test))
    odd, even = ([row for row in train + test if int(row.subject) % 2 == n] for n in (1, 0))
    show_accuracy('MSR, odd subjects train', wrong(trained(odd), even), len(even))
    directions(train, test)
    one_subject_out('MSR subjects 1-5', train)
    rows = [Row(path, *path.stem.split('_')[:2]) for path in sorted(utd.glob('a*_s*_t*.npz'))]
    one_subject_out(f'UTD-MHAD, {len({row.label for row in rows})} actions', rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--data', type=Path, default=DATA, help='has msr_action3d, utd_mhad, gait')
    parser.add_argument('--urfd', type=Path, help='the unpacked set; for gait and unknown')
    parser.add_argument('--only', choices=PARTS, nargs='+', default=PARTS)
    parser.add_argument('--people', type=int, default=20, help='simulated, for each condition')
    options = parser.parse_args()
    if not options.urfd and {'gait', 'unknown'} & set(options.only):
        parser.error('gait and unknown need --urfd')
    msr = options.data / 'msr_action3d'
    train, test = (read_labels(msr / f'actions_{name}.csv') for name in ('train', 'test'))
    if 'keyposes' in options.only:
        wave_purity(msr)
    if 'align' in options.only:
        warp_errors(test[::3])
    if 'actions' in options.only:
        accuracy(train, test, options.data / 'utd_mhad')
    if 'streams' in options.only:
        with TemporaryDirectory() as folder:
            trained(train).save(model := Path(folder, 'actions.npz'))
            for rest in (0, 1):
                streams.streams(test, model, rest)
            streams.quiet(test, model)
    if 'small' in options.only:
        exercises.small_models(train, test, performance)
    if 'counts' in options.only:
        exercises.repetitions(2 * options.people)
    if 'summary' in options.only:
        chairs.real(options.data / 'utd_mhad')
        chairs.simulated(options.people)
    if 'gait' in options.only:
        walking.real('single cycles', sorted(options.data.glob('gait/*.npz')), segmented=True)
        walking.real('UR Fall', sorted(options.urfd.glob('adl-*.npz')), segmented=False)
        for way in walking.WAYS:
            walking.simulated(way, 2 * options.people)
    if 'unknown' in options.only:
        own_postures.unfamiliar(msr, options.urfd)


if __name__ == '__main__':
    main()
