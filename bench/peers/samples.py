"""Reads and scales data without svmgpu's code, so that equal answers check that code too."""

import argparse
import gzip
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from sklearn import datasets, preprocessing

Samples = tuple[Any, Any]  # features, dense or sparse, and labels

# The peers are faster on dense input, unless it is both this wide and this empty.
WIDEST_DENSE, LEAST_DENSITY = 2000, 0.1
SCALERS = {
    "unit": preprocessing.Normalizer,
    "standard": preprocessing.StandardScaler,
    "minmax": preprocessing.MinMaxScaler,
    "maxabs": preprocessing.MaxAbsScaler,
}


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
    rows, width = loaded[0].shape
    dense = width <= WIDEST_DENSE or loaded[0].nnz >= LEAST_DENSITY * rows * width
    return [
        (x.toarray() if dense else with_int32_indices(x), y)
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
    elif job.train.suffix == ".npz":
        sets = [(arrays["X"].astype(dtype), arrays["y"]) for arrays in map(np.load, paths)]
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
