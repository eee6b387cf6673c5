"""Keeps a fitted estimator's model open in the engine, with its support vectors packed.

The estimator's attributes are the model. What the engine holds is made from them when it is first
needed, so pickling, copying and forking have nothing to carry.
"""

import os
import weakref
from typing import Any

from numpy.typing import NDArray

from ._arrays import explaining_nan, matrix
from ._library import Message, Refusal, call, numbers


class OpenModel:
    """A model in the engine, which lasts as long as this object."""

    def __init__(self, model: Message, version: object) -> None:
        self.number, self.version = next(numbers), version
        # The finaliser keeps the arrays that the engine reads.
        finaliser: Any = weakref.finalize(self, close, self.number, os.getpid(), model)
        finaliser.atexit = False  # Another thread may still be predicting then.
        call("open", {"number": self.number, "model": model})


def close(number: int, process: int, _arrays: Message) -> None:
    if process == os.getpid():
        call("close", {"number": number})


by_estimator: weakref.WeakKeyDictionary[Any, OpenModel] = weakref.WeakKeyDictionary()
os.register_at_fork(after_in_child=by_estimator.clear)


def evaluate(estimator: Any, version: object, X: Any, output: str) -> NDArray[Any]:
    """Returns LIBSVM's "labels", "values" or "probabilities" for checked rows.

    The estimator's model is opened again whenever `version` has changed.
    """
    model = by_estimator.get(estimator)
    if model is None or model.version != version:
        classes = [str(number) for number in range(len(vars(estimator).get("classes_", [])))]
        try:
            model = by_estimator[estimator] = OpenModel(estimator._model(classes), version)
        except Refusal as refusal:
            subject = f"The internal representation of {type(estimator).__name__}"
            raise ValueError(f"{subject} was altered, and {refusal}") from None
    resources = estimator._resources()
    request = {"number": model.number, "x": matrix(X), "output": output, "resources": resources}
    with explaining_nan(estimator, X):
        result: NDArray[Any] = call("predict", request)
    return result
