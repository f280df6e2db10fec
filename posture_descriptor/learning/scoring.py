"""Scores answers against true labels."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from posture_descriptor.arrays import Array
from posture_descriptor.depth import Frame
from posture_descriptor.errors import InputError
from posture_descriptor.learning.label_table import Row
from posture_descriptor.learning.labelled_frames import with_rows
from posture_descriptor.pipeline.classifier import Classifier
from posture_descriptor.pipeline.describer import Describer
from posture_descriptor.pipeline.playback import play
from posture_descriptor.postures.labels import respelled
from posture_descriptor.results import NOBODY, Report

SEVERAL = '(several)'


def labelled_reports(
    frames: Iterable[Frame], rows: Sequence[Row], describer: Describer, classifier: Classifier
) -> Iterator[tuple[Row, Report]]:
    """Plays one recording from its start, and gives the report of each frame that a row names."""
    for step, row in with_rows(play(frames, describer, classifier), rows):
        if step.report:
            yield row, step.report


def answer(report: Report, *, segmented: bool) -> str:
    """What counts as the frame's label. In a room that is the steadied label, so `unknown`, a
    missed person and an extra person are all errors."""
    if len(report.postures) != 1:
        return SEVERAL if report.postures else NOBODY
    return report.postures[0].frame_label if segmented else report.postures[0].label


@dataclass(frozen=True, eq=False)
class Scores:
    """Precision, recall and F1 have one value for each true label, and `macro` their means."""

    labels: tuple[str, ...]  # the true ones
    answers: tuple[str, ...]  # the same, and then whatever else was answered
    confusion: Array  # labels x answers

    @classmethod
    def of(cls, truths: Iterable[str], answers: Iterable[str]) -> 'Scores':
        truths = [str(label) for label in truths]
        labels = sorted(set(truths))
        answers = respelled(map(str, answers), labels)
        if not labels:
            raise InputError('there is nothing to score: the labels name no frame')
        columns = [*labels, *sorted(set(answers) - set(labels))]
        index = {label: number for number, label in enumerate(columns)}
        confusion = np.zeros((len(labels), len(columns)), int)
        for truth, given in zip(truths, answers, strict=True):
            confusion[index[truth], index[given]] += 1
        return cls(tuple(labels), tuple(columns), confusion)

    @property
    def counts(self) -> Array:
        return np.asarray(self.confusion.sum(1))

    @property
    def errors(self) -> int:
        return int(self.confusion.sum() - self.confusion.trace())

    @property
    def accuracy(self) -> float:
        return float(self.confusion.trace() / self.confusion.sum())

    @property
    def precision(self) -> Array:
        """0 for a label that was never answered."""
        answered = self.confusion.sum(0)[: len(self.labels)]
        return np.asarray(self.confusion.diagonal() / np.maximum(answered, 1))

    @property
    def recall(self) -> Array:
        return np.asarray(self.confusion.diagonal() / self.counts)

    @property
    def f1(self) -> Array:
        precision, recall = self.precision, self.recall
        return np.asarray(2 * precision * recall / np.maximum(precision + recall, 1e-12))

    @property
    def macro(self) -> dict[str, float]:
        return {name: float(values.mean()) for name, values in self._measures.items()}

    @property
    def _measures(self) -> dict[str, Array]:
        return {'precision': self.precision, 'recall': self.recall, 'f1': self.f1}

    def as_json(self) -> dict[str, Any]:
        columns = self._measures | {'count': self.counts}
        return {
            **self.macro,
            'accuracy': self.accuracy,
            'count': int(self.counts.sum()),
            'errors': self.errors,
            'classes': {
                label: {name: values[index].item() for name, values in columns.items()}
                for index, label in enumerate(self.labels)
            },
            'confusion': {
                'labels': self.labels,
                'answers': self.answers,
                'counts': self.confusion.tolist(),
            },
        }

    def as_table(self) -> str:
        total = self.counts.sum()
        rows = [*zip(self.labels, *self._measures.values(), self.counts, strict=True)]
        rows.append(('macro mean', *self.macro.values(), total))
        width = max(len(row[0]) for row in rows)
        lines = [f'{"label":{width}}  precision  recall     F1   count']
        lines += [f'{a:{width}}  {p:9.3f}  {r:6.3f}  {f:5.3f}  {n:6}' for a, p, r, f, n in rows]
        return '\n'.join([*lines, f'accuracy {self.accuracy:.3f}: {self.errors} of {total} wrong'])
