"""Short names for the array types that the networks pass around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Image = NDArray[Any]  # rows by columns by BGR, 8 bits
Floats = NDArray[np.floating[Any]]
