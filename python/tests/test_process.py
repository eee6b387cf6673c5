"""The engine behaves as a guest in the interpreter's process."""

import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import svmgpu
from svmgpu import _library, _progress


def test_ctrl_c(iris, monkeypatch):
    """The signal comes from another thread, which can run only if the fit has let go of the GIL."""
    under_way, seen = threading.Event(), []
    monkeypatch.setattr(
        _progress.Progress, "__call__", lambda _, p: (seen.append(p), under_way.set())
    )
    interrupter = threading.Thread(
        target=lambda: under_way.wait(60) and os.kill(os.getpid(), signal.SIGINT)
    )
    random = np.random.default_rng(0)
    X, y = random.normal(size=(60_000, 20)), random.integers(2, size=60_000)
    estimator = svmgpu.SVC(C=1000, verbose=True, backend="cpu")
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    interrupter.start()
    with pytest.raises(KeyboardInterrupt):
        estimator.fit(X, y)
    interrupter.join()
    signal.signal(signal.SIGINT, previous)
    assert seen[-1]["Solved"] == 0
    assert not hasattr(estimator, "classes_")
    assert estimator.fit(*iris).score(*iris) > 0.95


def test_threads_share_a_model(blobs):
    X, y = blobs
    fitted = svmgpu.SVC().fit(X, y)
    with ThreadPoolExecutor(4) as pool:
        shared = list(pool.map(fitted.predict, [X] * 8))
        own = list(pool.map(lambda _: svmgpu.SVC().fit(X, y).predict(X), range(8)))
    assert_array_equal(shared + own, [fitted.to_sklearn().predict(X)] * 16)


@pytest.mark.parametrize("parent_fits", [False, True])
def test_fork(parent_fits, run_script):
    printed = run_script(f"""
        import multiprocessing, os
        from sklearn.datasets import load_digits
        import svmgpu

        X, y = load_digits(return_X_y=True)
        inherited = svmgpu.SVC()
        if {parent_fits}:
            inherited.fit(X, y).predict(X)

        def work(generations):
            fitted = inherited if {parent_fits} else inherited.fit(X, y)
            assert fitted.score(X, y) == svmgpu.SVC().fit(X, y).score(X, y) > 0.99
            if generations:
                child = multiprocessing.get_context("fork").Process(target=work, args=[generations - 1])
                child.start()
                child.join()
                assert child.exitcode == 0
            print(generations, flush=True)

        if os.fork() == 0:
            work(2)
        else:
            assert os.wait()[1] == 0
            work(0)
    """)
    assert printed.split() == ["0", "1", "2", "0"]


def test_memory_goes_back(run_script):
    printed = run_script("""
        import re
        from pathlib import Path
        import numpy as np
        import svmgpu

        def mebibytes(field):
            return int(re.search(field + r":\\s*(\\d+)", Path("/proc/self/status").read_text())[1]) / 1024

        X = np.random.default_rng(0).normal(size=(3000, 4000))
        y = np.arange(3000) % 2
        svmgpu.SVC().fit(X[:10], y[:10])
        before = mebibytes("VmRSS")
        svmgpu.SVC().fit(X, y).predict(X[:100])
        print(mebibytes("VmHWM") - before, mebibytes("VmRSS") - before)
    """)
    peak, kept = map(float, printed.split())
    assert peak > 150
    assert kept < 30


def test_a_panic_is_an_exception(iris):
    wrong_type = {"x": {"rows": 1, "cols": 1, "data": np.zeros(1, np.int32)}}
    with pytest.raises(RuntimeError, match="internal error"):
        _library.call("fit", {"samples": wrong_type, "parameters": {"C": "1", "gamma": "1"}})
    assert svmgpu.SVC().fit(*iris).score(*iris) > 0.95
