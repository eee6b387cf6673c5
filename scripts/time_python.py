"""Times the installed Python package beside the command and scikit-learn, for docs/python.md."""

import argparse
import gzip
import json
import subprocess
import sys
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
from sklearn import model_selection, svm
from sklearn.datasets import load_iris
from sklearn.preprocessing import normalize

import svmgpu

IMAGES, LABELS = "train-images-idx3-ubyte.gz", "train-labels-idx1-ubyte.gz"


def seconds(work: Callable[[], object], runs: int) -> float:
    return median(timeit.repeat(work, number=1, repeat=runs))


def read_mnist(folder: Path) -> tuple[Any, Any]:
    pixels = np.frombuffer(gzip.decompress((folder / IMAGES).read_bytes()), np.uint8, offset=16)
    labels = np.frombuffer(gzip.decompress((folder / LABELS).read_bytes()), np.uint8, offset=8)
    return pixels.reshape(len(labels), -1) / 255, labels


def time_iris(_: Path) -> None:
    X, y = load_iris(return_X_y=True)
    for module in (svmgpu, svm):
        model = module.SVC()
        fit, predict = (
            seconds(partial(model.fit, X, y), 2000),
            seconds(partial(model.predict, X[:1]), 2000),
        )
        print(f"{module.__name__}: fit {fit * 1e6:.0f} µs, one row {predict * 1e6:.0f} µs")


def time_mnist(folder: Path) -> None:
    X, y = read_mnist(folder)
    command = [
        str(Path(sys.executable).with_name("svmgpu")),
        "fit",
        "--backend",
        "cpu",
        "-c",
        "10",
        "--json",
    ]
    reports = [
        json.loads(subprocess.check_output([*command, str(folder / IMAGES)])) for _ in range(5)
    ]
    print(f"the command: {median(report['fit_seconds'] for report in reports):.2f} s")
    print(f"Python: {seconds(lambda: svmgpu.SVC(C=10, backend='cpu').fit(X, y), 5):.2f} s")


def time_search(folder: Path, search: Any, runs: int) -> None:
    X, y = read_mnist(folder)
    kept = np.isin(y, [3, 8])
    taken = seconds(partial(search.fit, normalize(X[kept]), y[kept]), runs)
    print(f"{taken:.2f} s, scores {search.cv_results_['mean_test_score'].round(4)}")


GRID = {"C": [1, 2, 10], "gamma": ["scale", 1, 2]}


def time_our_search(folder: Path) -> None:
    time_search(folder, svmgpu.GridSearchCV(svmgpu.SVC(backend="cpu"), GRID), 5)


def time_intelex_search(folder: Path) -> None:
    from sklearnex.svm import SVC

    time_search(folder, model_selection.GridSearchCV(SVC(), GRID), 1)


if __name__ == "__main__":
    jobs = {
        "iris": time_iris,
        "mnist": time_mnist,
        "search": time_our_search,
        "intelex": time_intelex_search,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=jobs)
    parser.add_argument("--mnist", type=Path, default="build/data/mnist", help="the data's folder")
    arguments = parser.parse_args()
    jobs[arguments.job](arguments.mnist)
