"""The two estimators that are only weights. scikit-learn's code predicts from those."""

from typing import Any, ClassVar

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray
from sklearn.svm import _classes as original
from sklearn.svm._base import _get_liblinear_solver_type
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import _check_sample_weight, validate_data

from ._arrays import CHECKS, to_host, vector
from ._estimator import OWN_CONSTRAINTS, Backend, ClassWeight, Supervised, Training, class_weights
from ._library import Message, Refusal


class LinearEstimator(Supervised):
    _losses: ClassVar[dict[str, str]]  # scikit-learn's name for each of the engine's

    def _form(self) -> Message:
        """Returns the parameters that a model file keeps."""
        return {
            "type": self._type,
            "kernel": "linear",
            "linear": True,
            "C": repr(float(self.C)),
            "epsilon": float(getattr(self, "epsilon", 0)),
            "loss": "squared-hinge" if self.loss == self._losses["squared-hinge"] else "hinge",
            "multiclass": "ovr" if self._classifies else "ovo",
            "intercept_scale": float(self.intercept_scaling) if self.fit_intercept else 0,
            "no_intercept": not self.fit_intercept,
        }

    def _parameters(self) -> Message:
        penalty, scheme = getattr(self, "penalty", "l2"), getattr(self, "multi_class", "ovr")
        # The primal and the dual have one solution, but scikit-learn refuses some of each.
        if self.dual != "auto":
            _get_liblinear_solver_type(scheme, penalty, self.loss, self.dual)
        for name, value, implemented in (
            ("penalty", penalty, "l2"),
            ("multi_class", scheme, "ovr"),
        ):
            if value != implemented:
                raise Refusal(f"svmgpu does not implement {name}={value!r}")
        return self._form() | {"tol": float(self.tol)}

    def _check_training(self, X: Any, y: Any, sample_weight: Any) -> Training:
        X, y = validate_data(self, X, y, **CHECKS)
        if self._classifies:
            check_classification_targets(y)
            self.classes_, y = np.unique(y, return_inverse=True)
        if sample_weight is not None:
            sample_weight = _check_sample_weight(sample_weight, X, dtype=np.float64)
        return Training(X, y, sample_weight)

    def _class_weights(self, codes: NDArray[Any], weights: Any) -> NDArray[Any] | None:
        if not self._classifies or self.class_weight is None:
            return None
        factors = class_weights(self, codes, weights)
        if (
            not factors.all()
        ):  # The engine would remove its rows from the other classes' problems too.
            raise Refusal("svmgpu does not implement a class_weight of zero for LinearSVC")
        return vector(factors)

    def _adopt(self, model: Message, X: Any, work: Message) -> None:
        weights = model["weights"]
        if "listed" in model:
            weights = np.zeros((len(weights), model["features"]))
            weights[:, model["listed"]] = model["weights"]
        self.coef_ = weights if self._classifies else weights.ravel()
        # A loaded model's scaling may have given it an intercept that its fit did not have.
        has_intercept = self.fit_intercept or model["intercepts"].any()
        self.intercept_ = model["intercepts"] if has_intercept else 0.0
        self.n_iter_, self._sparse = work["rounds"], model["sparse"]

    def _describe(self) -> Message:
        weights = np.atleast_2d(self.coef_.toarray() if sp.issparse(self.coef_) else self.coef_)
        return {
            "parameters": self._form(),
            "features": weights.shape[1],
            "sparse": vars(self).get("_sparse", False),
            "weights": vector(weights),
            "intercepts": vector(np.broadcast_to(self.intercept_, len(weights))),
        }

    def predict(self, X: Any) -> Any:
        """Returns each row's class or value."""
        return super().predict(to_host(X))


class LinearSVC(LinearEstimator, original.LinearSVC):
    """One-vs-rest classification with the linear kernel, for many rows or features.

    The parameters are those of `sklearn.svm.LinearSVC`, and `backend` and `n_jobs`.
    """

    _original, _type = original.LinearSVC, "c-svc"
    _losses: ClassVar = {"hinge": "hinge", "squared-hinge": "squared_hinge"}
    _parameter_constraints = original.LinearSVC._parameter_constraints | OWN_CONSTRAINTS

    def __init__(
        self,
        penalty: str = "l2",
        loss: str = "squared_hinge",
        *,
        dual: bool | str = "auto",
        tol: float = 1e-4,
        C: float = 1.0,
        multi_class: str = "ovr",
        fit_intercept: bool = True,
        intercept_scaling: float = 1,
        class_weight: ClassWeight = None,
        verbose: int = 0,
        random_state: Any = None,
        max_iter: int = 1000,
        backend: Backend = "auto",
        n_jobs: int | None = None,
    ) -> None:
        self._store(locals())

    def decision_function(self, X: Any) -> Any:
        """Returns a column of values for each class, or with two classes the later one's."""
        return super().decision_function(to_host(X))


class LinearSVR(LinearEstimator, original.LinearSVR):
    """Regression with the linear kernel, for many rows or features.

    The parameters are those of `sklearn.svm.LinearSVR`, and `backend` and `n_jobs`.
    """

    _original, _type = original.LinearSVR, "epsilon-svr"
    _losses: ClassVar = {
        "hinge": "epsilon_insensitive",
        "squared-hinge": "squared_epsilon_insensitive",
    }
    _parameter_constraints = original.LinearSVR._parameter_constraints | OWN_CONSTRAINTS

    def __init__(
        self,
        *,
        epsilon: float = 0.0,
        tol: float = 1e-4,
        C: float = 1.0,
        loss: str = "epsilon_insensitive",
        fit_intercept: bool = True,
        intercept_scaling: float = 1.0,
        dual: bool | str = "auto",
        verbose: int = 0,
        random_state: Any = None,
        max_iter: int = 1000,
        backend: Backend = "auto",
        n_jobs: int | None = None,
    ) -> None:
        self._store(locals())
