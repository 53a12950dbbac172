"""Short names for the arrays that this package passes about."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]
Picture = NDArray[Any]  # as OpenCV takes and returns it
