"""Merges the fragments of one body, such as a seated person's legs and chest.

A small classifier decides. Votes alone cannot: the ends of someone who lies are farther apart
than two people who touch.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from posture_descriptor.arrays import Array, lengths
from posture_descriptor.people.detections import FEWEST_POINTS
from posture_descriptor.people.fragments import SAMPLE, Fragment, squared_gaps
from posture_descriptor.people.perceptron import MODELS, Perceptron

SHIPPED = MODELS / 'merging.npz'
REACH = 1.3  # metres between the trunks of two fragments that may be one body


def merge_fragments(
    fragments: Sequence[Fragment], label_image: Array | None = None
) -> list[Fragment]:
    """Each fragment joins one larger one at most, so a shared hand cannot make two people one.
    `label_image` says whose each pixel was before, with 0 for nobody."""
    bodies = dict(enumerate(fragments))
    if len(fragments) > 1:
        larger, smaller, features = neighbours(fragments, label_image)
        logits = np.zeros((len(fragments), len(fragments)))
        logits[smaller, larger] = _model().logits(features)
        for index in np.flatnonzero(logits.max(1) > 0)[::-1]:
            bodies[int(logits[index].argmax())] += bodies.pop(index)
    return [body for body in bodies.values() if len(body.pixels) >= FEWEST_POINTS]


def neighbours(
    fragments: Sequence[Fragment], label_image: Array | None
) -> tuple[Array, Array, Array]:
    """Of fragments in order of size, the indices of each pair within REACH, and its features."""
    samples = np.array([fragment.sample for fragment in fragments])
    centres = samples.sum(3) / SAMPLE
    variances = ((samples - centres[..., None]) ** 2).sum(3) / SAMPLE
    (middles, trunks), heights = centres.swapaxes(0, 1), samples[:, 0, 2]
    own = np.column_stack([
        [(fragment.area**0.5, fragment.score) for fragment in fragments],
        heights.min(1), heights.max(1), centres[..., 2],
        variances[:, 0, :2].sum(1) ** 0.5, variances[:, 1].sum(1) ** 0.5,
        lengths((trunks - middles)[:, :2]),
    ])  # fmt: skip
    a, b = np.nonzero(lengths(trunks[:, None] - trunks) < REACH)
    a, b = a[a < b], b[a < b]
    places = centres[..., 0] + 1j * centres[..., 1]
    distance = np.abs(places[a, :1])
    steps = (places[b] - places[a]) * places[a, :1].conj() / (distance + 1e-6)
    columns = [own[a], own[b], distance]
    for step in steps.T[::-1]:  # between the trunks, then the middles, along the line of sight
        columns += [step.real, np.abs(step.imag), np.abs(step)]
    gaps = squared_gaps(samples[a], samples[b, ..., ::2]).min(2).clip(0) ** 0.5
    summary = np.stack([gaps.min(2), gaps.mean(2), (gaps < 0.12).mean(2)], 2)
    columns += [
        summary.reshape(-1, 6),
        lengths(samples[b, 0].swapaxes(1, 2) - trunks[b, None]).min(1),
    ]
    held = np.zeros(len(fragments), int)
    if label_image is not None:
        held[:] = [np.bincount(label_image.take(item.pixels)).argmax() for item in fragments]
    both = (held[a] > 0) & (held[b] > 0)
    columns += [both & (held[a] == held[b]), both & (held[a] != held[b])]
    return a, b, np.column_stack(columns)


@cache
def _model() -> Perceptron:
    return Perceptron.load(SHIPPED)
