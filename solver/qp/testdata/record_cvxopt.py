"""Record cvxopt's hard margins on generated blobs, in cvxopt.json."""

import json
from pathlib import Path
from typing import Any

import cvxopt
import numpy as np

# Each is a number of rows, of features, and the distance between the centres on each axis.
CASES = [(40, 2, 5.0), (100, 2, 4.0), (60, 5, 3.0), (16, 8, 2.0)]


def record(seed: int, rows: int, features: int, distance: float) -> dict[str, Any]:
    """Solve two blobs, in which even rows are the negative class."""
    y = np.resize([-1.0, 1.0], rows)
    noise = np.random.default_rng(seed).normal(size=(rows, features))
    x = np.round(noise + distance * (y[:, None] > 0), 2)
    signed = x * y[:, None]
    terms = (signed @ signed.T, -np.ones(rows), -np.eye(rows), np.zeros(rows), y[None], np.zeros(1))
    answer = cvxopt.solvers.qp(
        *map(cvxopt.matrix, terms),
        options={"show_progress": False, "abstol": 1e-10, "reltol": 1e-10},
    )
    assert answer["status"] == "optimal"
    alpha = np.ravel(answer["x"])
    support = np.flatnonzero(alpha > 1e-5 * alpha.max())
    w = alpha @ signed
    b = np.mean(y[support] - x[support] @ w)
    return {"x": x.ravel().tolist(), "w": w.tolist(), "b": b, "support": support.tolist()}


if __name__ == "__main__":
    lines = (json.dumps(record(seed, *case)) for seed, case in enumerate(CASES))
    Path(__file__).with_name("cvxopt.json").write_text("[\n" + ",\n".join(lines) + "\n]\n")
