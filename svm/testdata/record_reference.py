"""Record scikit-learn's answers on small generated problems, in reference.json."""

import itertools
import json
from pathlib import Path
from typing import Any

import numpy as np
import sklearn
from numpy.typing import NDArray
from sklearn import preprocessing
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.svm import SVC

Array = NDArray[np.float64]

TOL = 1e-6
SCALERS = {
    "none": preprocessing.FunctionTransformer,
    "unit": preprocessing.Normalizer,
    "standard": preprocessing.StandardScaler,
    "minmax": preprocessing.MinMaxScaler,
    "maxabs": preprocessing.MaxAbsScaler,
}
# Each is a number of classes, a scaling and SVC's arguments.
CASES: list[tuple[int, str, dict[str, Any]]] = [
    (2, "none", {}),
    (4, "none", {"C": 10}),
    (3, "none", {"gamma": "auto"}),
    (3, "none", {"kernel": "linear", "C": 0.5}),
    (3, "none", {"kernel": "poly"}),
    (2, "none", {"kernel": "poly", "degree": 2, "gamma": 0.2, "coef0": 1}),
    (3, "none", {"kernel": "sigmoid", "gamma": 0.01, "coef0": -0.5, "C": 5}),
    (3, "unit", {"gamma": 2}),
    (3, "standard", {}),
    (3, "minmax", {"C": 3}),
    (3, "maxabs", {"kernel": "linear", "C": 3}),
]


def objective(svc: SVC, parameters: dict[str, Any]) -> float:
    """Return the dual objective, summed over the pairs of classes."""
    kernel = pairwise_kernels(
        svc.support_vectors_, metric=svc.kernel, filter_params=True, **parameters
    )
    owner = np.repeat(svc.classes_, svc.n_support_)
    total = 0.0
    for i, j in itertools.combinations(svc.classes_, 2):
        coef = svc.dual_coef_[j - 1] * (owner == i) + svc.dual_coef_[i] * (owner == j)
        total += coef @ kernel @ coef / 2 - np.abs(coef).sum()
    return total


def record(
    x: Array, y: NDArray[np.int64], test: Array, scale: str, arguments: dict[str, Any]
) -> dict[str, Any]:
    """Fit one case, and return its answers in svmgpu's conventions."""
    scaler = SCALERS[scale]().fit(x)
    svc = SVC(tol=TOL, decision_function_shape="ovo", **arguments).fit(scaler.transform(x), y)
    values = svc.decision_function(scaler.transform(test))
    if len(svc.classes_) > 2:  # scikit-learn then makes the first class of a pair positive.
        values = -values
    gamma = float(svc._gamma)
    return {
        "classes": len(svc.classes_),
        "scale": scale,
        "arguments": arguments,
        "gamma": gamma,
        "objective": objective(svc, {"gamma": gamma, "degree": svc.degree, "coef0": svc.coef0}),
        "support": svc.support_.tolist(),
        "predictions": svc.predict(scaler.transform(test)).tolist(),
        "values": values.round(6).ravel().tolist(),
    }


def main() -> None:
    """Write the file. A case of k classes trains on the rows whose label is under k."""
    random = np.random.default_rng(1)
    centres = random.normal(1, 1.2, (4, 3))
    y = random.permutation(np.arange(80) % 4)
    x = (centres[y] + random.normal(size=(80, 3))).round(2)
    test = random.normal(1, 1.5, (8, 3)).round(2)
    cases = [record(x[y < k], y[y < k], test, scale, arguments) for k, scale, arguments in CASES]
    head = {"scikit_learn": sklearn.__version__, "tol": TOL, "features": 3}
    data = {"x": x.ravel().tolist(), "y": y.tolist(), "test": test.ravel().tolist()}
    lines = ",\n".join(json.dumps(case) for case in cases)
    text = f'{json.dumps(head | data)[:-1]}, "cases": [\n{lines}\n]}}\n'
    Path(__file__).with_name("reference.json").write_text(text)


if __name__ == "__main__":
    main()
