"""For each line of input, prints MediaPipe Pose's CPU milliseconds for a 640x480 picture.

It pins an old NumPy, so it has an environment of its own, with mediapipe==0.10.21 and scikit-image.
"""

import sys
import time

import cv2
import mediapipe
import numpy as np
from skimage.data import astronaut

FRAMES = 40  # in which the person sways to and fro once


def main() -> None:
    picture = cv2.copyMakeBorder(cv2.resize(astronaut(), (480, 480)), 0, 0, 80, 80, cv2.BORDER_WRAP)
    shifts = 14 * np.sin(np.linspace(0, 2 * np.pi, FRAMES, endpoint=False))
    pictures = [np.roll(picture, round(shift), 1) for shift in shifts]
    with mediapipe.solutions.pose.Pose() as pose:
        for picture in pictures:  # to warm up
            pose.process(picture)
        for _ in sys.stdin:
            start = time.process_time()
            if not all(pose.process(picture).pose_landmarks for picture in pictures):
                raise RuntimeError("MediaPipe lost the person, so its time is its detector's")
            print(1000 * (time.process_time() - start) / FRAMES, flush=True)


if __name__ == '__main__':
    main()
