"""Every kind of array gives the model that a plain one gives."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import svm
from sklearn.datasets import load_digits

import svmgpu


def untidy_sparse(X):
    """Returns rows whose columns descend, each twice with half of its value, with 64-bit indices."""
    rows, cols = X.shape
    columns = np.tile(np.arange(cols)[::-1].repeat(2), rows)
    values = X[:, ::-1].repeat(2, axis=1).ravel() / 2
    return sp.csr_array((values, columns, np.arange(rows + 1) * 2 * cols), shape=X.shape)


def read_only(X):
    X = X.copy()
    X.flags.writeable = False
    return X


def tensor(X):
    return pytest.importorskip("torch").tensor(X, requires_grad=True).bfloat16()


FORMS = {
    "list": np.ndarray.tolist,
    "float32": np.float32,
    "uint8": np.uint8,
    "int64": np.int64,
    "big-endian": lambda X: X.astype(">f8"),
    "fortran": np.asfortranarray,
    "strided": lambda X: X.repeat(2, axis=1)[:, ::2],
    "read-only": read_only,
    "frame": lambda X: pd.DataFrame(X).add_prefix("pixel "),
    "csc": sp.csc_matrix,
    "sparse uint8": lambda X: sp.csr_array(np.uint8(X)),
    "untidy sparse": untidy_sparse,
    "tensor": tensor,
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("name", ["SVC", "LinearSVC"])
def test_forms(name, form):
    X, y = load_digits(n_class=2, return_X_y=True)
    expected = getattr(svm, name)(tol=1e-12).fit(X, y).decision_function(X)
    given = FORMS[form](X)
    fitted = getattr(svmgpu, name)(tol=1e-7).fit(given, y)
    assert_allclose(fitted.decision_function(given), expected, atol=1e-3)
    assert fitted.score(given, y) == 1


def test_a_sparse_matrix_is_left_as_it_was(iris):
    X = untidy_sparse(iris[0])
    before = X.indices.copy()
    svmgpu.SVC().fit(X, iris[1]).predict(X)
    assert_array_equal(X.indices, before)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("estimator", [svmgpu.SVC(kernel="linear"), svmgpu.LinearSVC()])
def test_contiguous_input_is_not_copied(estimator, dtype):
    y = np.arange(5000) % 2
    X = (np.random.default_rng(0).normal(size=(5000, 200)) + 3 * y[:, None]).astype(dtype)
    tracemalloc.start()
    estimator.fit(X, y)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < X.nbytes / 4


def test_feature_names_are_checked(iris):
    frame = pd.DataFrame(iris[0], columns=list("abcd"))
    fitted = svmgpu.SVC().fit(frame, iris[1])
    with pytest.raises(ValueError, match="same order"):
        fitted.predict(frame[list("dcba")])
    with pytest.warns(UserWarning, match="feature names"):
        fitted.predict(iris[0])
    assert not hasattr(fitted.fit(*iris), "feature_names_in_")


@pytest.mark.parametrize("container", [np.asarray, sp.csr_array])
@pytest.mark.parametrize(("value", "message"), [(np.nan, "contains NaN"), (np.inf, "infinity")])
def test_values_that_are_not_finite(value, message, container, blobs):
    X, y = blobs
    fitted = svmgpu.SVC().fit(container(X), y)
    X[7, 3] = value
    with pytest.raises(ValueError, match=message):
        fitted.predict(container(X))
    with pytest.raises(ValueError, match=message):
        fitted.fit(container(X), y)
