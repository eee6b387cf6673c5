"""Runs one `svmgpu fit --json --test` or `tune` job on a peer.

It takes svmgpu's flags, prints its JSON fields, and like it exits with status 2 for
a job that it does not offer.
"""

import argparse
import json
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
from machines import MACHINES, PEERS, RECIPE_FLAGS, Peer
from samples import SCALERS, load
from sklearn import metrics, model_selection


def gamma(text: str) -> str | float:
    return text if text in ("scale", "auto") else float(text)


# The parameters that may be lists, and the type of each one's values.
PARAMETERS: dict[str, Any] = {"kernel": str, "gamma": gamma, "degree": int}
PARAMETERS |= dict.fromkeys(["C", "coef0", "nu", "epsilon", "tol"], float)


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="peer", allow_abbrev=False)
    parser.add_argument("command", choices=["describe", "fit", "tune"])
    parser.add_argument("train", type=Path, nargs="?")
    parser.add_argument("--peer", choices=PEERS, required=True)
    parser.add_argument("--type", choices=MACHINES, default="c-svc")
    parser.add_argument("--solver", choices=["auto", "smo", "linear", "pgd", "qp"])
    parser.add_argument("--multiclass", choices=["ovo", "ovr"], default="ovo")
    parser.add_argument("--scale", choices=["none", *SCALERS], default="none")
    parser.add_argument("--classes")
    parser.add_argument("--label-column", type=int, default=0)
    parser.add_argument("--probability", choices=["true"])
    parser.add_argument("--folds", type=int, default=5)
    parser.add_argument("--test", type=Path)
    parser.add_argument("--output", type=Path, help="takes the predictions")
    for name in PARAMETERS:
        parser.add_argument(f"--{name}")
    for name, kind in RECIPE_FLAGS.items():
        parser.add_argument(f"--{name.replace('_', '-')}", type=kind)
    return parser


def search(model: Any, grid: dict[str, list[Any]], folds: int, x: Any, y: Any) -> dict[str, Any]:
    """Cross-validates the grid, and leaves the model set to its best point."""
    searcher = model_selection.GridSearchCV(model, grid, cv=folds, refit=False)
    started = time.perf_counter()
    results = searcher.fit(x, y).cv_results_
    seconds = time.perf_counter() - started
    model.set_params(**searcher.best_params_)
    points = [
        point | {"score": None if np.isnan(score) else score}
        for point, score in zip(results["params"], results["mean_test_score"], strict=True)
    ]
    return {"tune_seconds": seconds, "points": points}


def measure(peer: Peer, job: argparse.Namespace) -> dict[str, Any]:
    (x, y), (test_x, test_y) = load(job, peer.dtype)
    grid = {
        name: [kind(value) for value in getattr(job, name).split(",")]
        for name, kind in PARAMETERS.items()
        if getattr(job, name)
    }
    peer.warm_up(job.type)
    model = peer.build(job, {name: values[0] for name, values in grid.items()}, x)
    result = search(model, grid, job.folds, x, y) if job.command == "tune" else {}

    started = time.perf_counter()
    model.fit(x, y)
    fitted = time.perf_counter()
    predicted = model.predict(test_x)
    ended = time.perf_counter()
    np.savetxt(job.output, predicted)

    result |= {
        "rows": x.shape[0],
        "features": x.shape[1],
        "test_rows": test_x.shape[0],
        "fit_seconds": fitted - started,
        "predict_seconds": ended - fitted,
        "support_vectors": len(np.unique(getattr(model, "support_", []))),
        "objective": getattr(model, "objective_", None),
    }
    if job.type.endswith("svr"):
        result["test_mse"] = float(np.mean((predicted - test_y) ** 2))
    elif job.type.endswith("svc"):
        result["test_accuracy"] = float(np.mean(predicted == test_y))
    else:
        result["test_inliers"] = float(np.mean(predicted == 1))
    if job.probability:
        result["test_log_loss"] = float(metrics.log_loss(test_y, model.predict_proba(test_x)))
    return result


def main() -> None:
    parser = make_parser()
    job = parser.parse_intermixed_args()
    peer = PEERS[job.peer]
    if job.command == "describe":
        json.dump(peer.describe(), sys.stdout)
    elif reason := peer.refusal(job):
        parser.error(f"{job.peer} {reason}")
    else:
        json.dump(measure(peer, job), sys.stdout)


if __name__ == "__main__":
    main()
