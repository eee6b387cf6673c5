"""What the seven estimators share.

Each is a subclass of scikit-learn's, which supplies its parameters' checks, its tags and its
derived attributes. Only solving and evaluating are replaced.
"""

import base64
import copy
import functools
import logging
import os
from abc import ABCMeta, abstractmethod
from numbers import Integral
from typing import Any, ClassVar, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, _fit_context
from sklearn.utils import check_random_state, compute_class_weight
from sklearn.utils._openmp_helpers import _openmp_effective_n_threads
from sklearn.utils._param_validation import Interval, StrOptions
from sklearn.utils.validation import check_is_fitted

from . import _patch, _scaling
from ._arrays import explaining_nan, matrix, to_host, vector
from ._library import Message, Refusal, call
from ._model import by_estimator
from ._progress import Progress

logger = logging.getLogger("svmgpu")

Backend = Literal["auto", "cpu", "cuda"]
ClassWeight = dict[Any, float] | Literal["balanced"] | None

OWN_CONSTRAINTS = {
    "backend": [StrOptions({"auto", "cpu", "cuda"})],
    "n_jobs": [
        None,
        Interval(Integral, 1, None, closed="left"),
        Interval(Integral, None, -1, closed="right"),
    ],
}

INT32_MAX = 2**31 - 1

# The value of `backend_` after a fit that scikit-learn did.
SKLEARN = "scikit-learn"

# What a fit sets. A user's subclass may have attributes of its own, which are left alone.
FITTED = (
    *("backend_", "n_features_in_", "feature_names_in_", "classes_", "class_weight_", "shape_fit_"),
    *("support_", "support_vectors_", "dual_coef_", "coef_", "intercept_", "offset_", "n_iter_"),
    *("fit_status_", "_n_support", "_dual_coef_", "_intercept_", "_probA", "_probB", "_gamma"),
    *("_sparse", "_num_iter", "_effective_probability", "_BaseLibSVM__Xfit"),
)


class Training(NamedTuple):
    """Checked data. A classifier's y is each row's place in `classes_`."""

    X: Any
    y: NDArray[Any]
    weights: NDArray[Any] | None


def fitted_state(estimator: object) -> dict[str, Any]:
    return {name: vars(estimator)[name] for name in FITTED if name in vars(estimator)}


def class_weights(classifier: Any, codes: NDArray[Any], weights: Any) -> Any:
    rule, classes = classifier.class_weight, classifier.classes_
    return compute_class_weight(rule, classes=classes, y=classes[codes], sample_weight=weights)


def encode_path(path: str | os.PathLike[str]) -> str:
    return base64.b64encode(os.fsencode(path)).decode()


class ModelHolder(BaseEstimator):
    """Anything that can hand a model to the engine."""

    # What `load` read, which may have steps that the attributes do not show. A fit drops it.
    _loaded: Message | None = None

    def _resources(self) -> Message:
        # With no n_jobs, this follows the limit that joblib and Dask set in their workers.
        threads = _openmp_effective_n_threads(self.n_jobs, only_physical_cores=False)
        return {"backend": self.backend, "threads": threads}

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a model file, which `svmgpu.load`, the command and the Go API all open."""
        check_is_fitted(self)
        try:
            model = self._model([str(label) for label in getattr(self, "classes_", [])])
            call("save", {"model": model, "path": encode_path(path)})
        except Refusal as refusal:
            raise ValueError(f"cannot save the model: {refusal}") from None

    def _model(self, classes: list[str]) -> Message:
        if self._loaded:
            return {"file": self._loaded["file"]}
        names = {"classes": classes, "columns": list(getattr(self, "feature_names_in_", []))}
        return dict(self._describe(), **names)


class Estimator(ModelHolder, metaclass=ABCMeta):
    """The part of an estimator that does not depend on its kind."""

    _original: ClassVar[Any]  # scikit-learn's class
    _type: ClassVar[str]  # the engine's name for the formulation

    @classmethod
    @functools.cache
    def _get_param_names(cls) -> Any:
        # Reading the constructor's signature at each fit is slow beside a small one.
        return super()._get_param_names()

    def _store(self, arguments: dict[str, Any]) -> None:
        """Does a constructor's work, given its `locals()`."""
        self._original.__init__(self)
        self.__dict__.update({k: v for k, v in arguments.items() if k not in ("self", "__class__")})

    @property
    def _classifies(self) -> bool:
        return self._type in ("c-svc", "nu-svc")

    @abstractmethod
    def _check_training(self, X: Any, y: Any, sample_weight: Any) -> Training:
        """Checks the data, and sets the attributes that follow from it alone."""

    @abstractmethod
    def _class_weights(self, codes: NDArray[Any], weights: Any) -> NDArray[Any] | None:
        """Returns each class's factor of C, for training on rows of the given classes."""

    @abstractmethod
    def _parameters(self) -> Message:
        """Returns the parameters for the engine, or raises Refusal."""

    @abstractmethod
    def _adopt(self, model: Message, X: Any, work: Message) -> None:
        """Sets the other attributes, from a model of the rows X and the solver's counts."""

    @abstractmethod
    def _describe(self) -> Message:
        """Returns the fitted model for the engine, but for the names of its classes and columns."""

    @_fit_context(prefer_skip_nested_validation=True)
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Trains the model.

        X may be a NumPy, PyTorch or CuPy array, a SciPy sparse matrix or a data frame. A row's
        weight multiplies its cost, and a weight of zero or less leaves the row out.
        """
        X, y, sample_weight = to_host(X), to_host(y), to_host(sample_weight)
        self._forget()
        try:
            self._fit(X, y, sample_weight)
        except Refusal as refusal:
            self._forget()
            if not _patch.is_patched():
                raise ValueError(str(refusal)) from None
            logger.warning("%s runs in scikit-learn: %s", type(self).__name__, refusal)
            original = self._unfitted_original().fit(X, y, sample_weight=sample_weight)
            self.__dict__.update(fitted_state(original), backend_=SKLEARN)
        except BaseException:
            self._forget()
            raise
        return self

    def _fit(self, X: Any, y: Any, sample_weight: Any) -> None:
        parameters, data = self._parameters(), self._check_training(X, y, sample_weight)
        # A seed is drawn in any case, so that a shared generator moves as under scikit-learn.
        seed = check_random_state(self.random_state).randint(INT32_MAX)
        request = {
            "samples": self._samples(data),
            "parameters": parameters | {"seed": seed},
            "class_weights": self._class_weights(data.y, data.weights),
        }
        result = self._solve("fit", data.X, request)
        if self._classifies:
            self._keep_classes(result["model"]["classes"])
        self._adopt(result["model"], data.X, result)
        self.backend_ = result["backend"]

    def _samples(self, data: Training) -> Message:
        classes = len(self.classes_) if self._classifies else 0
        y = vector(data.y, np.int32 if classes else np.float64)
        return {"x": matrix(data.X), "y": y, "classes": classes, "weights": data.weights}

    def _forget(self) -> None:
        """Leaves the estimator unfitted, so that a failed fit cannot mix two models."""
        for name in [*fitted_state(self), "_loaded", "_held_out"]:
            self.__dict__.pop(name, None)
        by_estimator.pop(self, None)

    def _solve(self, operation: str, X: Any, request: Message, verbose: int = 0) -> Message:
        """Runs a job that trains on X."""
        progress = Progress(type(self).__name__) if self.verbose or verbose else None
        with explaining_nan(self, X):
            result: Message = call(operation, request | {"resources": self._resources()}, progress)
        for note in result.get("notes", []):
            logger.info("%s", note)
        if progress:
            progress.finish(result["backend"])
        return result

    def _keep_classes(self, numbers: list[str]) -> None:
        """Drops the classes that had no row with any weight."""
        kept = np.array(numbers, dtype=np.intp)
        for name in ("classes_", "class_weight_"):
            if name in vars(self):
                setattr(self, name, getattr(self, name)[kept])

    def _unfitted_original(self) -> Any:
        names = self._original._get_param_names()
        return self._original(**{name: getattr(self, name) for name in names})

    def to_sklearn(self) -> Any:
        """Returns the fitted model as scikit-learn's own estimator, which needs no svmgpu.

        For a loaded model that scales its features, it is a Pipeline that starts with the scaler.
        """
        check_is_fitted(self)
        original = self._unfitted_original()
        vars(original).update(copy.deepcopy(fitted_state(self)))
        vars(original).pop("backend_", None)
        scaling = self._loaded and self._loaded["scaler"]
        return _scaling.prepend(scaling, original) if scaling else original


class Supervised(Estimator):
    """An estimator with a score."""

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Returns a classifier's accuracy, or a regressor's R²."""
        return float(super().score(X, to_host(y), to_host(sample_weight)))
