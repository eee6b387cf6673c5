"""Brings the arrays that users hold into the forms that the engine reads in place."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray
from sklearn import get_config
from sklearn.utils import assert_all_finite

from ._library import Message, Refusal

# Any other type is converted to the first.
DENSE_TYPES = (np.dtype("float64"), np.dtype("float32"), np.dtype("uint8"))

# How scikit-learn is to check features. The engine looks for NaN itself, on all its threads.
CHECKS = {"dtype": DENSE_TYPES, "order": "C", "accept_sparse": "csr", "ensure_all_finite": False}


def to_host(value: Any) -> Any:
    """Returns a PyTorch or CuPy array as NumPy's or SciPy's, and anything else as it is."""
    if (torch := sys.modules.get("torch")) and isinstance(value, torch.Tensor):
        return (value.float() if value.dtype == torch.bfloat16 else value).numpy(force=True)
    if type(value).__module__.startswith(("cupy.", "cupyx.")) or type(value).__module__ == "cupy":
        return value.get()
    return value


def is_ready(X: Any) -> bool:
    """Reports whether checking X would return it as it is."""
    return (
        type(X) is np.ndarray
        and X.ndim == 2
        and X.size > 0
        and X.dtype in DENSE_TYPES
        and X.flags.c_contiguous
    )


def is_plain_vector(y: Any) -> bool:
    """Reports whether y is a NumPy vector of finite numbers."""
    is_numbers = type(y) is np.ndarray and y.ndim == 1 and y.dtype.kind in "biuf"
    return is_numbers and bool(np.isfinite(y).all())


def equal(a: Any, b: Any) -> bool:
    """Reports whether two checked matrices are of one kind and have the same values."""
    if a is b:
        return True
    if a.shape != b.shape or sp.issparse(a) != sp.issparse(b):
        return False
    return bool((a != b).nnz == 0) if sp.issparse(a) else np.array_equal(a, b)


def vector(values: Any, dtype: type = np.float64) -> NDArray[Any] | None:
    return None if values is None else np.ascontiguousarray(values, dtype)


def matrix(X: Any) -> Message:
    """Describes a checked matrix. A sparse one is copied only where its form must change."""
    rows, cols = X.shape
    if isinstance(X, np.ndarray):
        return {"rows": rows, "cols": cols, "data": X}
    if not X.has_canonical_format:
        X = X.copy()
        X.sum_duplicates()
    return {
        "rows": rows,
        "cols": cols,
        "data": vector(X.data[: X.nnz]),
        "indices": vector(X.indices[: X.nnz], np.int32),
        "indptr": vector(X.indptr, np.int64),
    }


def from_matrix(described: Message) -> Any:
    if described["indptr"] is None:
        return described["data"]
    parts = described["data"], described["indices"], described["indptr"]
    return as_libsvm_sparse(sp.csr_array(parts, shape=(described["rows"], described["cols"])))


def as_libsvm_sparse(X: Any) -> Any:
    """Returns compressed rows in the types and the order that scikit-learn's LIBSVM needs."""
    X = sp.csr_array(X, dtype=np.float64)
    X.sum_duplicates()
    X.indices, X.indptr = sp.safely_cast_index_arrays(X)
    return X if get_config().get("sparse_interface") == "sparray" else sp.csr_matrix(X)


def with_explicit_zeros(table: NDArray[Any]) -> Any:
    """Returns a sparse matrix that stores every entry, since LIBSVM reads only its `data`."""
    stored = sp.csr_array(np.ones(table.shape))
    stored.data = table.ravel()
    return as_libsvm_sparse(stored)


@contextmanager
def explaining_nan(estimator: object, X: Any) -> Iterator[None]:
    """Turns the engine's refusal of a value that is not finite into scikit-learn's error."""
    try:
        yield
    except Refusal:
        assert_all_finite(X, input_name="X", estimator_name=type(estimator).__name__)
        raise
