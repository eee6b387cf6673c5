"""Unchanged scikit-learn code runs on svmgpu."""

import pickle

import pytest
import sklearn.model_selection
import sklearn.svm
from numpy.testing import assert_array_equal

import svmgpu

SCRIPT = """
    import multiprocessing, sys
    from joblib import Parallel, delayed

    def fit(_=None):
        from sklearn.svm import SVC
        return SVC().fit([[0], [1]], [0, 1]).backend_

    if __name__ == "__main__":
        PATCH
        print(fit(), *Parallel(2)(delayed(fit)() for _ in range(2)))
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            print(*pool.map(fit, [0]), sys.argv[0])
"""


def test_the_module_patches_a_script_and_its_workers(run_script):
    printed = run_script(SCRIPT.replace("PATCH", ""), "-m", "svmgpu")
    assert printed.split() == ["cpu"] * 4 + ["script.py"]


def test_the_function_patches_workers(run_script):
    printed = run_script(SCRIPT.replace("PATCH", "import svmgpu; svmgpu.patch_sklearn()"))
    assert printed.split()[:4] == ["cpu"] * 4


def test_a_script_keeps_its_folder_and_arguments(run, tmp_path):
    (tmp_path / "app").mkdir()
    (tmp_path / "app" / "beside.py").touch()
    (tmp_path / "app" / "main.py").write_text("import beside, sys; print(*sys.argv)")
    assert run("python", "-m", "svmgpu", "app/main.py", "-m", "x") == "app/main.py -m x\n"


def test_a_worker_imports_nothing_unasked(run_script):
    assert run_script("import sys; print('sklearn' in sys.modules)", SVMGPU_PATCH="1") == "False\n"


def test_unpatching():
    before = sklearn.svm.SVC, sklearn.model_selection.GridSearchCV
    svmgpu.patch_sklearn()
    svmgpu.patch_sklearn()
    during = sklearn.svm.SVC, sklearn.model_selection.GridSearchCV
    unpickled = pickle.loads(pickle.dumps(before[0]()))
    svmgpu.unpatch_sklearn()
    assert during == (svmgpu.SVC, svmgpu.GridSearchCV)
    assert type(unpickled) is before[0]
    assert (sklearn.svm.SVC, sklearn.model_selection.GridSearchCV) == before


@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        ("LinearSVC", {"penalty": "l1", "random_state": 0, "tol": 0.01}),
        ("LinearSVC", {"multi_class": "crammer_singer", "random_state": 0, "tol": 0.1}),
        ("SVC", {"kernel": "poly", "degree": 0}),
    ],
)
def test_what_is_not_implemented_runs_in_sklearn(name, parameters, patched, iris, caplog):
    ours = getattr(sklearn.svm, name)(**parameters).fit(*iris)
    theirs = getattr(sklearn.svm._classes, name)(**parameters).fit(*iris)
    assert ours.backend_ == "scikit-learn"
    assert f"{name} runs in scikit-learn" in caplog.text
    assert_array_equal(ours.decision_function(iris[0]), theirs.decision_function(iris[0]))
