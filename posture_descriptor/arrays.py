"""The array type that signatures name, and small helpers. Docstrings give shapes and units."""

from typing import TYPE_CHECKING, Any

import cv2
import numpy as np

if TYPE_CHECKING:
    Array = np.ndarray[Any, Any]
else:
    Array = np.ndarray  # NumPy 1.21 cannot subscript it

BOX = np.ones((3, 3), np.uint8)  # a pixel and its neighbours


def softmax(logits: Array) -> Array:
    """Along the last axis. SciPy's would add a quarter of a second to every start."""
    odds = np.exp(logits - logits.max(-1, keepdims=True))
    return np.asarray(odds / odds.sum(-1, keepdims=True))


def chosen(mask: Array, image: Array, other: Array | float) -> Array:
    """As `numpy.where` for images, in a quarter of the time."""
    return cv2.copyTo(image, mask.view(np.uint8), np.full_like(image, other))


def lengths(vectors: Array) -> Array:
    """Along the last axis."""
    return np.asarray(np.sqrt(np.einsum('...i,...i', vectors, vectors)))


def unit(vectors: Array) -> Array:
    """Scaled to length 1 along the last axis; zero stays zero."""
    return np.asarray(vectors / np.maximum(lengths(vectors), np.float32(1e-9))[..., None])
