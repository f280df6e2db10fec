"""Scores answers against true labels."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from posture_descriptor.arrays import Array
from posture_descriptor.errors import InputError
from posture_descriptor.postures.labels import respelled
from posture_descriptor.results import NOBODY, Report

SEVERAL = '(several)'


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
    counts: Array
    precision: Array  # 0 for a label that was never answered
    recall: Array
    f1: Array

    @classmethod
    def of(cls, truths: Iterable[str], answers: Iterable[str]) -> 'Scores':
        from sklearn.metrics import (
            confusion_matrix,
            precision_recall_fscore_support,
        )  # slow to load

        truths = [str(label) for label in truths]
        labels = sorted(set(truths))
        answers = respelled(map(str, answers), labels)
        if not labels:
            raise InputError('there is nothing to score: the labels name no frame')
        columns = [*labels, *sorted(set(answers) - set(labels))]
        with warnings.catch_warnings():
            warnings.simplefilter('ignore', UserWarning)  # of one label alone, or of many
            confusion = confusion_matrix(truths, answers, labels=columns)[: len(labels)]
            *measures, _ = precision_recall_fscore_support(
                truths, answers, labels=labels, average=None
            )
        return cls(tuple(labels), tuple(columns), confusion, confusion.sum(1), *measures)

    @property
    def errors(self) -> int:
        return int(self.confusion.sum() - self.confusion.trace())

    @property
    def accuracy(self) -> float:
        return float(self.confusion.trace() / self.confusion.sum())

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
