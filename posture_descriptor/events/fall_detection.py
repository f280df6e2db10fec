"""Whether a fall in view would be raised now, and if not, what to do about it."""

from posture_descriptor.clock import Clock
from posture_descriptor.results import WATCHING, FallDetection, Scene

SLOWEST = 0.3  # seconds between frames
# Seconds that a trouble must last, since someone may walk close past the camera, and must be gone.
LASTS, GONE_FOR = 3.0, 0.5
SILENT_FOR = 3.0  # seconds of the wall clock, since a dead camera sends no stamps

BLIND = FallDetection(
    'blind',
    'the camera is blind: uncover it, and check that it gives depth. '
    'If its steps are not millimetres, set depth_unit',
)
FLOOR_UNKNOWN = FallDetection(
    'floor_unknown',
    'no floor is in view, or it gives no depth, so falls cannot be judged: tilt the camera down, '
    'or measure and set camera_height and camera_pitch, or set base_frame',
)
NO_DATA = FallDetection(
    'no_data', 'no usable depth arrives: check the camera, its cable and its driver, then the log'
)
STALLED = FallDetection(
    'frozen', 'the stamps do not advance: have the driver stamp each image, or check /clock'
)
TOO_SLOW = FallDetection(
    'too_slow',
    'too few frames come to see a fall, though on_floor still works: raise the rate to 5 a second '
    'or more, free some CPU, and check that the stamps are seconds',
)


def trouble_with(scene: Scene, seen: FallDetection = WATCHING) -> FallDetection:
    """`seen` is what the first stage makes of its images. The likeliest cause comes first."""
    if seen.status == 'misconfigured':
        return seen
    if not scene.seeing:
        return BLIND
    if seen == WATCHING and scene.floor_source == 'assumed':
        return FLOOR_UNKNOWN
    return seen


class FallDetectionMonitor:
    """It promises nothing until a frame has been sound."""

    def __init__(self) -> None:
        self._shown: FallDetection | None = None
        self._last_sound = self._last_trouble = 0.0

    def update(self, scene: Scene, seen: FallDetection, clock: Clock) -> FallDetection:
        found, now = trouble_with(scene, seen), clock.time
        at_once = found.status in ('frozen', 'misconfigured')
        if found == WATCHING and (clock.stalled or clock.recent_period > SLOWEST):
            found, at_once = STALLED if clock.stalled else TOO_SLOW, True
        if found == WATCHING:
            self._last_sound = now
            if self._shown is None or now - self._last_trouble >= GONE_FOR:
                self._shown = WATCHING
        else:
            self._last_trouble = now
            if self._shown != WATCHING or at_once or now - self._last_sound >= LASTS:
                self._shown = found
        return self._shown or found
