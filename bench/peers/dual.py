"""A two-class SVM that holds all of Q, for peers that are only a solver of the dual."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.metrics import pairwise_kernels


@dataclass
class DualSVC(ABC):
    C: float = 1
    kernel: str = "rbf"
    gamma: float = 1
    degree: int = 3
    coef0: float = 0
    threshold: float = 0.001  # α this near a bound counts as on it

    @abstractmethod
    def solve(self, q: Any, y: Any) -> Any:
        """Returns α for labels of ±1."""

    def kernel_values(self, a: Any, b: Any) -> Any:
        parameters = {"gamma": self.gamma, "degree": self.degree, "coef0": self.coef0}
        return pairwise_kernels(a, b, self.kernel, filter_params=True, **parameters)

    def fit(self, x: Any, labels: Any) -> Self:
        self.classes_ = np.unique(labels)
        if len(self.classes_) != 2:
            raise ValueError("this peer takes two classes")
        y = np.where(labels == self.classes_[1], 1.0, -1.0)
        # With x twice, NumPy would take a symmetric product and then mirror it, slowly.
        q = self.kernel_values(x, x.copy())
        q *= y
        q *= y[:, None]
        alpha = self.solve(q, y)
        self.objective_ = objective(q, alpha)

        alpha[alpha <= self.threshold] = 0
        self.support_ = np.flatnonzero(alpha)
        self.vectors, self.beta = x[self.support_], (alpha * y)[self.support_]
        if self.kernel == "linear":
            self.vectors, self.beta = (self.beta @ self.vectors)[None], np.ones(1)
        free = (alpha > 0) & (alpha < self.C - self.threshold)
        self.intercept = np.median((y * (1 - q @ alpha))[free if free.any() else self.support_])
        return self

    def predict(self, x: Any) -> Any:
        decisions = self.kernel_values(x, self.vectors) @ self.beta + self.intercept
        return self.classes_[(decisions >= 0).astype(int)]


def objective(q: Any, alpha: Any) -> float:
    return float(alpha @ q @ alpha / 2 - alpha.sum())
