"""Runs one `svmgpu fit --json --test` job on scikit-learn or scikit-learn-intelex.

It takes svmgpu's flags, prints its JSON fields, and like it exits with status 2 for
a job that it does not offer. It reads and scales the data without svmgpu's code, so
that equal answers check that code too.
"""

import argparse
import gzip
import importlib
import json
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from sklearn import datasets, preprocessing

Samples = tuple[Any, Any]  # features, dense or sparse, and labels

CACHE_MEGABYTES = 8000
# Both peers are faster on dense input, until it is about this wide.
WIDEST_DENSE = 2000
PEERS = {"sklearn": ("sklearn", "float64"), "intelex": ("sklearnex", "float32")}
MACHINES = {
    "c-svc": "SVC",
    "nu-svc": "NuSVC",
    "epsilon-svr": "SVR",
    "nu-svr": "NuSVR",
    "one-class": "OneClassSVM",
}
SCALERS = {
    "unit": preprocessing.Normalizer,
    "standard": preprocessing.StandardScaler,
    "minmax": preprocessing.MinMaxScaler,
    "maxabs": preprocessing.MaxAbsScaler,
}


def gamma(text: str) -> str | float:
    return text if text in ("scale", "auto") else float(text)


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="peer", allow_abbrev=False)
    parser.add_argument("--peer", choices=PEERS, required=True)
    parser.add_argument("--describe", action="store_true")
    parser.add_argument("--type", choices=MACHINES, default="c-svc")
    parser.add_argument("--scale", choices=["none", *SCALERS], default="none")
    parser.add_argument("--classes")
    parser.add_argument("--label-column", type=int, default=0)
    parser.add_argument("--kernel")
    parser.add_argument("--gamma", type=gamma)
    parser.add_argument("--degree", type=int)
    for name in ("C", "coef0", "nu", "epsilon", "tol"):
        parser.add_argument(f"--{name}", type=float)
    parser.add_argument("--test", type=Path)
    parser.add_argument("train", type=Path, nargs="?")
    return parser


def read_idx(path: Path) -> Any:
    content = path.read_bytes()
    if path.suffix == ".gz":
        content = gzip.decompress(content)
    rows, rank = int.from_bytes(content[4:8], "big"), content[3]
    return np.frombuffer(content, np.uint8, offset=4 + 4 * rank).reshape(rows, -1)


def read_images(path: Path, dtype: str) -> Samples:
    images = read_idx(path).astype(dtype)
    images /= 255
    labels = path.with_name(path.name.replace("images-idx3", "labels-idx1"))
    return images, read_idx(labels).ravel()


def read_table(path: Path, label_column: int, dtype: str) -> Samples:
    cells = np.loadtxt(path, delimiter=",", dtype=dtype)
    return np.delete(cells, label_column - 1, axis=1), cells[:, label_column - 1]


def read_libsvm(paths: list[Path], dtype: str) -> list[Samples]:
    loaded = datasets.load_svmlight_files(paths, dtype=dtype)
    return [
        (x.toarray() if x.shape[1] <= WIDEST_DENSE else with_int32_indices(x), y)
        for x, y in zip(loaded[::2], loaded[1::2], strict=True)
    ]


def with_int32_indices(x: Any) -> Any:
    parts = x.data, x.indices.astype(np.int32), x.indptr.astype(np.int32)
    return sparse.csr_matrix(parts, shape=x.shape)


def load(job: argparse.Namespace, dtype: str) -> list[Samples]:
    """Returns the training and test samples, selected and scaled."""
    paths = [job.train, job.test]
    if "images-idx3" in job.train.name:
        sets = [read_images(path, dtype) for path in paths]
    elif ".csv" in job.train.suffixes:
        sets = [read_table(path, job.label_column, dtype) for path in paths]
    else:
        sets = read_libsvm(paths, dtype)
    if job.classes:
        kept = [float(name) for name in job.classes.split(",")]
        sets = [(x[np.isin(y, kept)], y[np.isin(y, kept)]) for x, y in sets]
    if job.scale != "none":
        scaler = SCALERS[job.scale](copy=False).fit(sets[0][0])
        sets = [(scaler.transform(x), y) for x, y in sets]
    return sets


def measure(machine: Any, job: argparse.Namespace, dtype: str) -> dict[str, float]:
    (x, y), (test_x, test_y) = load(job, dtype)
    # Starting libraries and thread pools is no part of a fit.
    machine().fit(np.eye(4, dtype=dtype), [0, 0, 1, 1]).predict(np.eye(4, dtype=dtype))

    given = {name: getattr(job, name, None) for name in machine().get_params()}
    parameters = {name: value for name, value in given.items() if value is not None}
    model = machine(cache_size=CACHE_MEGABYTES, **parameters)
    started = time.perf_counter()
    model.fit(x, y)
    fitted = time.perf_counter()
    predicted = model.predict(test_x)
    ended = time.perf_counter()

    result = {
        "rows": x.shape[0],
        "features": x.shape[1],
        "test_rows": test_x.shape[0],
        "fit_seconds": fitted - started,
        "predict_seconds": ended - fitted,
        "support_vectors": len(model.support_),
    }
    if job.type.endswith("svr"):
        result["test_mse"] = float(np.mean((predicted - test_y) ** 2))
    elif job.type.endswith("svc"):
        result["test_accuracy"] = float(np.mean(predicted == test_y))
    return result


def main() -> None:
    parser = make_parser()
    job = parser.parse_args()
    package, dtype = PEERS[job.peer]
    machines = importlib.import_module(f"{package}.svm")
    if job.describe:
        version = importlib.import_module(package).__version__
        text = f"{package} {version}, {dtype} input, cache_size={CACHE_MEGABYTES}"
        json.dump(text, sys.stdout)
    elif hasattr(machines, MACHINES[job.type]):
        machine = getattr(machines, MACHINES[job.type])
        json.dump(measure(machine, job, dtype), sys.stdout)
    else:
        parser.error(f"{package} has no {job.type}")


if __name__ == "__main__":
    main()
