"""Opens a model file as an estimator."""

import os
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._estimator import encode_path
from ._library import Message, call
from ._linear import LinearSVC, LinearSVR
from ._one_vs_rest import OneVsRestModel
from ._svm import SVC, SVR, NuSVC, NuSVR, OneClassSVM

WITH_KERNEL = {kind._type: kind for kind in (SVC, NuSVC, SVR, NuSVR, OneClassSVM)}
LINEAR = {kind._type: kind for kind in (LinearSVC, LinearSVR)}


def load(path: str | os.PathLike[str]) -> Any:
    """Returns the fitted estimator in a file from `save`, the command, the Go API or LIBSVM.

    It predicts as the file does, with any scaling that the file has.
    """
    loaded = call("load", {"path": encode_path(path)})
    model, scaler = loaded["model"], loaded["scaler"]
    estimator: Any
    if "weights" in model:  # The scaling is folded into them.
        estimator, scaler = adopting(LINEAR, model), None
    elif "coefficients" in model:
        estimator = adopting(WITH_KERNEL, model)
    else:
        estimator = OneVsRestModel(model["parameters"]["probability"])
    estimator.backend_, estimator._loaded = "cpu", {"file": model["file"], "scaler": scaler}
    if estimator._classifies:
        estimator.classes_ = parse_labels(model["classes"])
    if isinstance(estimator, SVC | NuSVC):  # A file does not keep them.
        estimator.class_weight_ = np.ones(len(model["classes"]))
    if not loaded["lower_bound"]:
        estimator.n_features_in_ = model["features"]
    if model["columns"]:
        estimator.feature_names_in_ = np.array(model["columns"], dtype=object)
    return estimator


def adopting(kinds: dict[str, Any], model: Message) -> Any:
    """Returns an estimator with the model's parameters and decision functions."""
    stored = model["parameters"]
    estimator = kinds[stored["type"]]()
    values = stored | {"C": float(stored["C"]), "gamma": float(stored["gamma"])}
    if kinds is LINEAR:
        values |= {
            "loss": estimator._losses[stored["loss"]],
            "intercept_scaling": stored["intercept_scale"],
        }
        estimator.fit_intercept = not stored["no_intercept"]
    # The file has a zero for a parameter that it lacks, though epsilon may really be zero.
    names = [name for name in estimator.get_params() if values.get(name)]
    estimator.set_params(**{name: values[name] for name in names})
    if stored["epsilon"] is not None:
        estimator.epsilon = stored["epsilon"]
    estimator._adopt(model, None, {"rounds": 0, "steps": 0})
    return estimator


def parse_labels(names: list[str]) -> NDArray[Any]:
    """Returns a file's classes, which are text, as the plainest type that they all spell."""
    if set(names) == {"False", "True"}:
        return np.array([name == "True" for name in names])
    for number in (int, float):
        with suppress(ValueError):
            labels = np.array([number(name) for name in names])
            # Python reads more as numbers than a model file does, such as "nan" and "1_0".
            if np.isfinite(labels.astype(float)).all() and "_" not in "".join(names):
                return labels
    return np.array(names)
