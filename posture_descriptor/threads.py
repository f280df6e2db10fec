"""Keeps our programs on one core."""

import os


def use_one_thread() -> None:
    """Call before NumPy or OpenCV loads: their idle workers spin, and cost more than our work."""
    for name in (
        'OPENBLAS_NUM_THREADS',
        'OMP_NUM_THREADS',
        'MKL_NUM_THREADS',
        'OPENCV_FOR_THREADS_NUM',
    ):
        os.environ.setdefault(name, '1')
