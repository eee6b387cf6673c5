"""The textbook recipe for mini-batch projected gradient descent, in NumPy."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from dual import DualSVC, objective


@dataclass
class SVC(DualSVC):
    batch_size: int = 2
    lr: float = 1
    epochs: int = 20

    def solve(self, q: Any, y: Any) -> Any:
        random, alpha, last = np.random.default_rng(0), np.zeros(len(y)), 0.0
        for _ in range(self.epochs):
            order = random.permutation(len(y))
            for start in range(0, len(y), self.batch_size):
                batch = order[start : start + self.batch_size]
                gradient, signs = q[batch] @ alpha - 1, y[batch]
                gradient -= signs @ gradient / len(batch) * signs
                room = np.abs(alpha[batch] - np.where(gradient < 0, self.C, 0))
                longest = (room / (np.abs(gradient) + 0.001)).min()
                alpha[batch] -= min(longest, self.lr) * gradient
            if (reached := objective(q, alpha)) > last:
                break
            last = reached
        return alpha
