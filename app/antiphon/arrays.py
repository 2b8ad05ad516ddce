"""Names for the array types that the scientific packages pass around, and dividing arrays."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Samples = NDArray[np.float32]
Integers = NDArray[np.intp]
Booleans = NDArray[np.bool_]


def ratio(part: ArrayLike, whole: ArrayLike) -> Floats:
    """NaN where the whole is not above 0."""
    return np.asarray(np.divide(part, np.where(np.greater(whole, 0), whole, np.nan)))
