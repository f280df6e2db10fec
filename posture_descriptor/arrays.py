"""The one array type that signatures name; docstrings give shapes and units."""

from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    Array = np.ndarray[Any, Any]
else:
    Array = np.ndarray  # NumPy 1.21 cannot subscript it
