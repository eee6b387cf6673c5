"""Fitting and predicting for the five estimators that take a kernel."""

from collections.abc import Callable
from typing import Any

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray
from sklearn.utils import check_array, check_consistent_length
from sklearn.utils.validation import validate_data

from . import _arrays
from ._arrays import CHECKS, matrix, to_host, vector
from ._estimator import INT32_MAX, SKLEARN, Estimator, Training, class_weights
from ._library import Message
from ._model import evaluate


def on_engine(name: str, output: str) -> Callable[[Any, Any], NDArray[Any]]:
    """Returns a stand-in for one of the methods through which scikit-learn calls LIBSVM."""

    def method(self: "KernelEstimator", X: Any) -> Any:
        if not self._is_ours:
            return getattr(self._original, name)(self, X)
        # Only for decision values has the caller applied a callable kernel already.
        return self._evaluate(X if output == "values" else self._compute_kernel(X), output)

    return method


class KernelEstimator(Estimator):
    n_iter_: int | NDArray[Any]
    # In a search, the rows that the model will be scored on, and what it predicts for them.
    _held_out: tuple[Any, dict[str, NDArray[Any]]] | None = None

    @property
    def _is_precomputed(self) -> bool:
        return callable(self.kernel) or self.kernel == "precomputed"

    @property
    def _is_ours(self) -> bool:
        """Reports whether the engine fitted or loaded the model. scikit-learn serves any other."""
        return bool(vars(self).get("backend_", SKLEARN) != SKLEARN)

    @property
    def _calibrates(self) -> bool:
        return bool(self.probability) and self.probability != "deprecated"

    def _parameters(self) -> Message:
        return {
            "type": self._type,
            "kernel": "precomputed" if self._is_precomputed else self.kernel,
            "C": repr(float(self.C)),
            "gamma": self.gamma if isinstance(self.gamma, str) else repr(float(self.gamma)),
            "nu": float(self.nu),
            "epsilon": float(self.epsilon),
            "degree": int(self.degree),
            "coef0": float(self.coef0),
            "tol": float(self.tol),
            "probability": self._calibrates,
        }

    def _class_weights(self, codes: NDArray[Any], weights: Any) -> NDArray[Any] | None:
        if self.class_weight == "balanced":  # By the rows' number, and not by their weight.
            self.class_weight_ = class_weights(self, codes, None)
        # scikit-learn's NuSVC takes class weights, and then makes no use of them.
        return vector(self.class_weight_) if self._type == "c-svc" else None

    def _check_training(self, X: Any, y: Any, sample_weight: Any) -> Training:
        if sp.issparse(X) and self.kernel == "precomputed":
            raise TypeError("Sparse precomputed kernels cannot be used: pass X.toarray()")
        if callable(self.kernel):
            check_consistent_length(X, y)
            self._BaseLibSVM__Xfit = X
            X = check_array(self._compute_kernel(X), **CHECKS)
        elif _arrays.is_ready(X) and _arrays.is_plain_vector(y) and len(y) == len(X):
            self.n_features_in_ = X.shape[1]
        else:
            X, y = validate_data(self, X, y, **CHECKS)
        y = self._validate_targets(y)
        weights = vector(sample_weight)
        if weights is not None and weights.shape != y.shape:
            raise ValueError(f"sample_weight has the shape {weights.shape}, and needs {y.shape}")
        return Training(X, y, weights)

    def _validate_targets(self, y: Any) -> Any:
        # On small data scikit-learn's checks take longer than the fit. They have nothing to say
        # about a few classes that are whole numbers.
        plain = _arrays.is_plain_vector(y)
        if plain and self._classifies and y.dtype.kind != "f" and self.class_weight is None:
            classes, codes = np.unique(y, return_inverse=True)
            if 2 <= len(classes) <= len(y) // 2:
                self.classes_, self.class_weight_ = classes, np.ones(len(classes))
                return codes
        y = super()._validate_targets(y)
        return y.astype(np.intp) if self._classifies else y

    def _take_vectors(self, model: Message, X: Any) -> Any:
        if self._is_precomputed:
            return np.empty((0, 0))
        if "vectors" in model:
            vectors = _arrays.from_matrix(model["vectors"])
            return vectors.toarray() if sp.issparse(vectors) and not model["sparse"] else vectors
        if sp.issparse(X):
            return _arrays.as_libsvm_sparse(X[model["support"]])
        return X.take(model["support"], axis=0).astype(np.float64, copy=False)

    def _adopt(self, model: Message, X: Any, work: Message) -> None:
        # The engine's arrays have LIBSVM's signs, as scikit-learn's private attributes do.
        vectors, support = self._take_vectors(model, X), model["support"]
        if not support.size:  # The vectors are not known as training rows.
            support = np.arange(model["coefficients"].shape[1], dtype=np.int32)
        if callable(self.kernel):
            self.shape_fit_ = getattr(self._BaseLibSVM__Xfit, "shape", X.shape[:1])
        elif X is not None:
            self.shape_fit_ = X.shape
        else:  # No file records the number of training rows, so this is the least that it can be.
            rows = model["features"] if self._is_precomputed else int(support.max(initial=0)) + 1
            self.shape_fit_ = rows, model["features"]
        self._sparse = sp.issparse(vectors)
        self._gamma = float(model["parameters"]["gamma"])
        self._effective_probability = model["parameters"]["probability"]
        self._probA, self._probB = model["prob_a"], model["prob_b"]
        self.support_, self.support_vectors_ = support, vectors
        self._intercept_, self._dual_coef_ = model["intercepts"], model["coefficients"]
        if self._sparse:
            self._dual_coef_ = _arrays.with_explicit_zeros(self._dual_coef_)
        self.intercept_, self.dual_coef_ = self._intercept_.copy(), self._dual_coef_
        self.fit_status_ = 0
        # The pairs are solved together, so each is given an equal share of the steps.
        pairs = len(self._intercept_)
        self._num_iter = np.full(pairs, min(-(-work["steps"] // pairs), INT32_MAX), dtype=np.int32)
        if not self._classifies:
            self._n_support, self.n_iter_ = model["counts"].repeat(2), self._num_iter.item()
            return
        self._n_support, self.n_iter_ = model["counts"], self._num_iter
        if pairs == 1:  # scikit-learn shows two classes with the later as positive.
            self.intercept_, self.dual_coef_ = -self.intercept_, -self.dual_coef_

    def _describe(self) -> Message:
        vectors = self.support_vectors_
        return {
            "parameters": self._parameters() | {"gamma": repr(float(self._gamma))},
            "features": self.shape_fit_[0 if self._is_precomputed else 1],
            "sparse": self._sparse,
            "vectors": matrix(vectors if self._sparse else vector(vectors)),
            "support": vector(self.support_, np.int32),
            "counts": vector(self.n_support_, np.int32),
            "coefficients": vector(
                self._dual_coef_.toarray() if self._sparse else self._dual_coef_
            ),
            "intercepts": vector(self._intercept_),
            "prob_a": vector(self._probA),
            "prob_b": vector(self._probB),
        }

    def _validate_for_predict(self, X: Any) -> Any:
        X = to_host(X)
        if not self._is_ours:
            return super()._validate_for_predict(X)
        if callable(self.kernel):
            return X
        # scikit-learn's checks take several times as long as predicting a row.
        width = None if "feature_names_in_" in vars(self) else vars(self).get("n_features_in_")
        if _arrays.is_ready(X) and X.shape[1] == width:
            return X
        X = validate_data(self, X, reset=False, **CHECKS)
        if sp.issparse(X) and not self._sparse and not self._loaded:
            name = type(self).__name__
            raise ValueError(f"cannot use sparse input in {name!r} trained on dense data")
        return X

    def _evaluate(self, X: Any, output: str) -> NDArray[Any]:
        """Returns LIBSVM's "labels", "values" or "probabilities" for checked rows."""
        if callable(self.kernel):
            X = check_array(X, **CHECKS)
        if self._held_out and output in self._held_out[1] and _arrays.equal(X, self._held_out[0]):
            return self._held_out[1][output].copy()
        coefficients = self._dual_coef_.data if self._sparse else self._dual_coef_
        small = coefficients, self._intercept_, self._n_support, self._probA, self._probB
        version = (
            [array.tobytes() for array in (*small, self.support_)],
            (self.kernel, self._gamma, self.degree, self.coef0),
            # These are too large to compare. Holding them keeps any others from having their id.
            (id(self.support_vectors_), self.support_vectors_),
        )
        return evaluate(self, version, X, output)

    _dense_predict = on_engine("_dense_predict", "labels")
    _sparse_predict = on_engine("_sparse_predict", "labels")
    _dense_decision_function = on_engine("_dense_decision_function", "values")
    _sparse_decision_function = on_engine("_sparse_decision_function", "values")
    _dense_predict_proba = on_engine("_dense_predict_proba", "probabilities")
    _sparse_predict_proba = on_engine("_sparse_predict_proba", "probabilities")

    def _unfitted_original(self) -> Any:
        original = super()._unfitted_original()
        if self._classifies and not self._calibrates:
            # From scikit-learn 1.9, any value but its own default gives a warning.
            original.probability = self._original().probability
        return original
