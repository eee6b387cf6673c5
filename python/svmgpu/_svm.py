"""The five estimators that take a kernel."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from sklearn.svm import _classes as original
from sklearn.utils.validation import _num_samples

from ._estimator import OWN_CONSTRAINTS, Backend, ClassWeight, Supervised, Training
from ._kernel import KernelEstimator
from ._library import Message

Kernel = str | Callable[[Any, Any], Any]


class SVC(KernelEstimator, Supervised, original.SVC):
    """Classification, where `C` prices a margin violation.

    The parameters are those of `sklearn.svm.SVC`, and `backend` and `n_jobs`.
    """

    _original, _type = original.SVC, "c-svc"
    _parameter_constraints = original.SVC._parameter_constraints | OWN_CONSTRAINTS

    def __init__(
        self,
        *,
        C: float = 1.0,
        kernel: Kernel = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        shrinking: bool = True,
        probability: bool = False,
        tol: float = 1e-3,
        cache_size: float = 200,
        class_weight: ClassWeight = None,
        verbose: int = False,
        max_iter: int = -1,
        decision_function_shape: str = "ovr",
        break_ties: bool = False,
        random_state: Any = None,
        backend: Backend = "auto",
        n_jobs: int | None = None,
    ) -> None:
        self._store(locals())


class NuSVC(KernelEstimator, Supervised, original.NuSVC):
    """Classification, where `nu` bounds the share of margin violations.

    The parameters are those of `sklearn.svm.NuSVC`, and `backend` and `n_jobs`.
    """

    _original, _type = original.NuSVC, "nu-svc"
    _parameter_constraints = original.NuSVC._parameter_constraints | OWN_CONSTRAINTS

    def __init__(
        self,
        *,
        nu: float = 0.5,
        kernel: Kernel = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        shrinking: bool = True,
        probability: bool = False,
        tol: float = 1e-3,
        cache_size: float = 200,
        class_weight: ClassWeight = None,
        verbose: int = False,
        max_iter: int = -1,
        decision_function_shape: str = "ovr",
        break_ties: bool = False,
        random_state: Any = None,
        backend: Backend = "auto",
        n_jobs: int | None = None,
    ) -> None:
        self._store(locals())


class SVR(KernelEstimator, Supervised, original.SVR):
    """Regression, where errors under `epsilon` cost nothing.

    The parameters are those of `sklearn.svm.SVR`, and `backend` and `n_jobs`.
    """

    _original, _type = original.SVR, "epsilon-svr"
    _parameter_constraints = original.SVR._parameter_constraints | OWN_CONSTRAINTS

    def __init__(
        self,
        *,
        kernel: Kernel = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        tol: float = 1e-3,
        C: float = 1.0,
        epsilon: float = 0.1,
        shrinking: bool = True,
        cache_size: float = 200,
        verbose: int = False,
        max_iter: int = -1,
        backend: Backend = "auto",
        n_jobs: int | None = None,
    ) -> None:
        self._store(locals())


class NuSVR(KernelEstimator, Supervised, original.NuSVR):
    """Regression, where `nu` bounds the share of errors that cost.

    The parameters are those of `sklearn.svm.NuSVR`, and `backend` and `n_jobs`.
    """

    _original, _type = original.NuSVR, "nu-svr"
    _parameter_constraints = original.NuSVR._parameter_constraints | OWN_CONSTRAINTS

    def __init__(
        self,
        *,
        nu: float = 0.5,
        C: float = 1.0,
        kernel: Kernel = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        shrinking: bool = True,
        tol: float = 1e-3,
        cache_size: float = 200,
        verbose: int = False,
        max_iter: int = -1,
        backend: Backend = "auto",
        n_jobs: int | None = None,
    ) -> None:
        self._store(locals())


class OneClassSVM(KernelEstimator, original.OneClassSVM):
    """Novelty detection, where `nu` bounds the share of outliers.

    The parameters are those of `sklearn.svm.OneClassSVM`, and `backend` and `n_jobs`.
    """

    _original, _type = original.OneClassSVM, "one-class"
    _parameter_constraints = original.OneClassSVM._parameter_constraints | OWN_CONSTRAINTS

    def __init__(
        self,
        *,
        kernel: Kernel = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        tol: float = 1e-3,
        nu: float = 0.5,
        shrinking: bool = True,
        cache_size: float = 200,
        verbose: int = False,
        max_iter: int = -1,
        backend: Backend = "auto",
        n_jobs: int | None = None,
    ) -> None:
        self._store(locals())

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Finds the region that holds most of X. It ignores y."""
        super().fit(X, None, sample_weight)
        return self

    def _check_training(self, X: Any, y: Any, sample_weight: Any) -> Training:
        return super()._check_training(X, np.ones(_num_samples(X)), sample_weight)

    def _adopt(self, model: Message, X: Any, work: Message) -> None:
        super()._adopt(model, X, work)
        self.offset_ = -self._intercept_
