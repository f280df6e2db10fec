"""Make what an action must stand out from: python -m training.make_shipped_movements"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np

from posture_descriptor import DescribeSettings, Performance
from posture_descriptor.arrays import unit
from posture_descriptor.sequences.action_features import movement_of, phases_of
from posture_descriptor.sequences.rivals import KIND, SHIPPED, VERSION
from posture_descriptor.storage.archives import save_archive
from training.simulator.gestures import Performer, random_gesture
from training.simulator.snapshots import pinhole
from training.simulator.video import LEVEL, render_video

AXES = 64
VIEWPOINT = replace(LEVEL, camera=pinhole(112, 112, 58))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--count', type=int, default=240, help='movements')
    parser.add_argument('--out', type=Path, default=SHIPPED)
    options = parser.parse_args()
    rng, phases = np.random.default_rng(0), []
    for seed in range(options.count):
        performer = Performer(rng, [random_gesture(rng)])
        frames = render_video([performer], viewpoint=VIEWPOINT, segmented=True, seed=seed)
        performance = Performance.of(frames, settings=DescribeSettings(segmented=True))
        phases.append(phases_of(movement_of(performance)))
    flat = np.concatenate(phases)
    axes = np.linalg.eigh(flat.T @ flat)[1][:, -AXES:]
    others = (127 * unit(np.array(phases) @ axes)).round().astype(np.int8)
    save_archive(options.out, KIND, VERSION, {'axes': axes.astype(np.float16), 'others': others})


if __name__ == '__main__':
    main()
