"""Who did what when, in a few lines however long the recording."""

from collections import Counter
from dataclasses import dataclass, field
from heapq import heappush, heappushpop

from posture_descriptor.pipeline.playback import Step
from posture_descriptor.results import UNKNOWN, Incident, Report

MOST_LINES = 15  # of postures, of alarms and of actions, each
LONGEST_GAP = 1.0  # seconds unseen or unsure that do not end a posture


@dataclass(order=True)
class _Line:
    seconds: float
    start: float
    text: str


@dataclass
class _Shortlist:
    """Keeps the longest lines, and of equals the latest."""

    lines: list[_Line] = field(default_factory=list)
    left_out: int = 0

    def add(self, line: _Line) -> None:
        if len(self.lines) < MOST_LINES:
            heappush(self.lines, line)
        else:
            heappushpop(self.lines, line)
            self.left_out += 1


class Timeline:
    """Times are steady seconds from the first frame."""

    def __init__(self, recording: str) -> None:
        self._recording = recording
        self._frames = self._most_people = 0
        self._time = 0.0
        self._incidents: tuple[Incident, ...] = ()
        self._statuses: Counter[str] = Counter()
        self._advice: dict[str, str] = {}
        self._open: dict[tuple[int, int], _Line] = {}
        self._postures, self._alarms, self._actions = _Shortlist(), _Shortlist(), _Shortlist()

    def add(self, result: Step) -> None:
        self._frames += 1
        self._statuses[result.fall_detection.status] += 1
        self._advice[result.fall_detection.status] = result.fall_detection.advice
        if result.report is None:
            return
        step, self._time = result.report.time - self._time, result.report.time
        self._incidents = result.report.incidents
        self._most_people = max(self._most_people, len(result.report.postures))
        self._follow(result.report, LONGEST_GAP + step)
        for event in result.report.events:
            what = f'person {event.person_id}'
            if action := event.action:
                start = self._time - (result.stamp_ns - action.start_ns) / 1e9
                text = f'{what} did {event.label} ({action.count})'
                self._actions.add(_Line((action.end_ns - action.start_ns) / 1e9, start, text))
            elif event.type != 'posture_changed':
                self._alarms.add(_Line(0, self._time, f'{what} {event.type.upper()}'))

    def text(self) -> str:
        """Call once, after the last frame."""
        for line in self._open.values():
            self._postures.add(line)
        lists = self._postures, self._alarms, self._actions
        people = {0: 'nobody', 1: '1 person'}.get(self._most_people)
        rows = [
            f'{self._recording}: {self._frames} frame{"s" * (self._frames != 1)}, '
            f'{self._time:.1f} s, {people or f"up to {self._most_people} people"}'
        ]
        for line in sorted((x for kept in lists for x in kept.lines), key=lambda x: x.start):
            until = f'to {line.start + line.seconds:.1f}' if line.seconds else ''
            rows.append(f'{f"{line.start:.1f} {until}".strip():>18} s  {line.text}')
        if left_out := sum(kept.left_out for kept in lists):
            rows.append(f'{"":22}and {left_out} more')
        if self._most_people and not self._postures.lines:
            rows.append('every posture is unknown')
        rows += [
            f'at the end, somebody has been on the floor for {incident.seconds:.0f} s'
            for incident in self._incidents
        ]
        for status, count in self._statuses.most_common():
            advice = self._advice[status]
            rows.append(f'fall_detection is {status} in {count} frames{advice and ": "}{advice}')
        return '\n'.join(rows)

    def _follow(self, report: Report, patience: float) -> None:
        resets = report.scene.resets
        texts = {
            (resets, posture.person.id): f'person {posture.person.id} {posture.label}'
            for posture in report.postures
            if posture.label != UNKNOWN
        }
        if not report.scene.seeing:
            texts[resets, 0] = 'the camera is blind'
        for key, line in list(self._open.items()):
            is_stale = self._time - line.start - line.seconds > patience
            if is_stale or texts.get(key, line.text) != line.text:
                self._postures.add(self._open.pop(key))
        for key, text in texts.items():
            line = self._open.setdefault(key, _Line(0, self._time, text))
            line.seconds = self._time - line.start
