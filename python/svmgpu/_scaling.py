"""States a model file's scaling of the features as scikit-learn's transformers."""

from typing import Any

import numpy as np
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer, StandardScaler

from ._library import Message


def prepend(scaling: Message, estimator: Any) -> Any:
    """Returns a fitted estimator behind its scaler, or alone if it has none."""
    if scaling["method"] == "none":
        return estimator
    scaler, features = Normalizer(), estimator.n_features_in_
    if scaling["method"] != "unit":  # Every other is (x − offset) / divisor, column by column.
        scaler = StandardScaler(with_mean="offset" in scaling)
        scaler.mean_, scaler.scale_ = np.zeros(features), np.ones(features)
        divisors = scaling.get("divisor", [])
        columns = scaling.get("index", slice(len(divisors)))
        scaler.mean_[columns], scaler.scale_[columns] = scaling.get("offset", 0), divisors
    scaler.n_features_in_ = features
    if "feature_names_in_" in vars(estimator):
        scaler.feature_names_in_ = vars(estimator).pop("feature_names_in_")
    return make_pipeline(scaler, estimator)
