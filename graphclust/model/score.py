"""The outcome of one measure on one clustering."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class Score:
    value: float | None
    reason: str | None = None  # why there is no value
    per_cluster: np.ndarray | None = None  # NaN where a cluster has no value
