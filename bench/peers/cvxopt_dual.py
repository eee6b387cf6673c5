"""The dual, handed to cvxopt's general quadratic-programming solver."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from cvxopt import matrix, solvers, spmatrix
from dual import DualSVC


@dataclass
class SVC(DualSVC):
    threshold: float = 1e-5

    def solve(self, q: Any, y: Any) -> Any:
        n = len(y)
        # Each limit is sign × α ≤ bound. Sparse limits are cvxopt's fastest form.
        signs, bounds = ([-1.0], [0.0]) if np.isinf(self.C) else ([-1.0, 1.0], [0.0, self.C])
        limits = spmatrix(np.repeat(signs, n), range(n * len(signs)), [*range(n)] * len(signs))
        solution = solvers.qp(
            P=matrix(q),
            q=matrix(-np.ones(n)),
            G=limits,
            h=matrix(np.repeat(bounds, n).astype(float)),
            A=matrix(y[None]),
            b=matrix(0.0),
            options={"show_progress": False},
        )
        return np.ravel(solution["x"])
