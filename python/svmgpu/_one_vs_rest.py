"""Serves the model files that none of scikit-learn's SVMs can hold."""

from typing import Any, NoReturn

from numpy.typing import NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import validate_data

from ._arrays import CHECKS, to_host
from ._estimator import Backend, ModelHolder
from ._model import evaluate


class OneVsRestModel(ClassifierMixin, ModelHolder):
    """A one-vs-rest classifier with a kernel, probabilities or unit scaling, from `load`."""

    _classifies = True

    def __init__(
        self, probability: bool = False, backend: Backend = "auto", n_jobs: int | None = None
    ) -> None:
        self.probability, self.backend, self.n_jobs = probability, backend, n_jobs

    def fit(self, X: Any, y: Any) -> NoReturn:
        raise TypeError("this model can only predict: train OneVsRestClassifier(SVC()) instead")

    def _evaluate(self, X: Any, output: str) -> NDArray[Any]:
        return evaluate(self, None, validate_data(self, to_host(X), reset=False, **CHECKS), output)

    def predict(self, X: Any) -> Any:
        """Returns each row's class."""
        return self.classes_[self._evaluate(X, "labels")]

    def decision_function(self, X: Any) -> NDArray[Any]:
        """Returns a column for each class, which is positive where it beats the rest."""
        return -self._evaluate(X, "values")

    @available_if(lambda self: self.probability)
    def predict_proba(self, X: Any) -> NDArray[Any]:
        """Returns a column of probabilities for each class."""
        return self._evaluate(X, "probabilities")
