"""Prints MediaPipe Pose's CPU milliseconds for a 640x480 picture of a person.

It pins an old NumPy, so it has an environment of its own, with mediapipe==0.10.21 and scikit-image.
"""

import time

import cv2
import mediapipe
import numpy as np
from skimage.data import astronaut

WARM_UP, FRAMES, REPEATS = 20, 50, 3


def main() -> None:
    picture = cv2.copyMakeBorder(cv2.resize(astronaut(), (480, 480)), 0, 0, 80, 80, cv2.BORDER_WRAP)
    count = WARM_UP + REPEATS * FRAMES
    pictures = [np.roll(picture, round(20 * np.sin(i / 10)), 1) for i in range(count)]
    with mediapipe.solutions.pose.Pose() as pose:
        for picture in pictures[:WARM_UP]:
            pose.process(picture)
        found, spent = [], []
        for first in range(WARM_UP, len(pictures), FRAMES):
            start = time.process_time()
            found += [pose.process(picture).pose_landmarks for picture in pictures[first:][:FRAMES]]
            spent.append(time.process_time() - start)
    if not all(found):
        raise RuntimeError('MediaPipe lost the person, so its time would be that of its detector')
    print(1000 * min(spent) / FRAMES)


if __name__ == '__main__':
    main()
