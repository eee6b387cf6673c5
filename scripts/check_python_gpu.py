"""Checks the installed Python package on a GPU, against scikit-learn and beside other CUDA code."""

import argparse
import ctypes
import importlib.util
from typing import Any

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import model_selection, svm
from sklearn.datasets import load_digits

import svmgpu

X, y = (part[:300] for part in load_digits(n_class=3, return_X_y=True))
X = X / 16


def current_context() -> int | None:
    context = ctypes.c_void_p()
    assert ctypes.CDLL("libcuda.so.1").cuCtxGetCurrent(ctypes.byref(context)) == 0
    return context.value


def check_estimators(rows: Any, labels: Any) -> None:
    context = current_context()
    for name in ("SVC", "NuSVC", "SVR", "NuSVR", "OneClassSVM", "LinearSVC"):
        ours = getattr(svmgpu, name)(backend="cuda", tol=1e-4).fit(rows, labels)
        theirs = getattr(svm, name)(tol=1e-6).fit(X, y)
        method = "predict" if "SVR" in name else "decision_function"
        if "decision_function_shape" in ours.get_params():
            ours.decision_function_shape = theirs.decision_function_shape = "ovo"
        assert ours.backend_ == "cuda", ours.backend_
        assert_allclose(getattr(ours, method)(rows), getattr(theirs, method)(X), atol=5e-3)
    assert current_context() == context, "the thread's CUDA context has changed"


def check_search() -> None:
    grid = {"C": [0.1, 10]}
    ours = svmgpu.GridSearchCV(svmgpu.SVC(backend="cuda"), grid, cv=2).fit(X, y)
    theirs = model_selection.GridSearchCV(svm.SVC(), grid, cv=2).fit(X, y)
    scores = [search.cv_results_["mean_test_score"] for search in (ours, theirs)]
    assert_allclose(scores[0], scores[1], atol=0.005)


def check_beside_torch() -> None:
    torch = importlib.import_module("torch")
    with torch.cuda.stream(torch.cuda.Stream()):
        rows, labels = torch.tensor(X, device="cuda"), torch.tensor(y, device="cuda")
        before = rows @ rows.T
        check_estimators(rows, labels)
        assert torch.equal(rows @ rows.T, before)
    print("beside PyTorch", torch.__version__)


def check_beside_cupy() -> None:
    cupy = importlib.import_module("cupy")
    rows = cupy.asarray(X)
    check_estimators(rows, cupy.asarray(y))
    assert_array_equal((rows * 16).get(), X * 16)
    print("beside CuPy", cupy.__version__)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--alone", action="store_true", help="leave out PyTorch and CuPy")
    if not parser.parse_args().alone:
        check_beside_torch()  # This is first, so that PyTorch has the context when ours starts.
        if importlib.util.find_spec("cupy"):
            check_beside_cupy()
    devices = svmgpu.devices()
    print(*devices, sep="\n")
    assert not any(device.faults for device in devices)
    check_estimators(X.astype(np.float32), y)
    check_search()
    assert svmgpu.SVC().fit(X, y).backend_ == "cpu", "a small job went to the GPU"


if __name__ == "__main__":
    main()
