"""scikit-learn's own checks and tests, as it installs them, run against this package."""

import re
import subprocess
import sys

import pytest
import sklearn
from sklearn.utils.estimator_checks import check_estimator

import svmgpu

# scikit-learn's estimators fail these too. They ask for seven digits from a solver whose tolerance
# is 0.001, and for gamma="scale" to count weights.
WEIGHTS = {f"check_sample_weight_equivalence_on_{kind}_data" for kind in ("dense", "sparse")}

FAILING_CHECKS = {
    "SVC": WEIGHTS,
    "NuSVC": WEIGHTS
    | {"check_class_weight_classifiers"},  # As in scikit-learn, it has no use for them.
    "SVR": WEIGHTS,
    "NuSVR": WEIGHTS,
    "OneClassSVM": WEIGHTS,
    "LinearSVC": WEIGHTS,
    "LinearSVR": WEIGHTS,
}

NO_EARLY_STOP = "it expects max_iter to end the fit early, and ours goes on to converge"
NOT_DEPRECATED = "it expects a warning that probability= is going, and we keep it"
EXACT_TIE = (
    "it needs a decision value of exactly 0, and ours is 4e-9 from it, at a tolerance of 0.001"
)

FAILING_TESTS = {
    "test_timeout[lil_matrix]": NO_EARLY_STOP,
    "test_timeout[lil_array]": NO_EARLY_STOP,
    "test_libsvm_convergence_warnings[42]": NO_EARLY_STOP,
    "test_linear_svm_convergence_warnings[42]": NO_EARLY_STOP,
    "test_probability_raises_futurewarning[True-SVC-SVC]": NOT_DEPRECATED,
    "test_probability_raises_futurewarning[False-SVC-SVC]": NOT_DEPRECATED,
    "test_probability_raises_futurewarning[True-NuSVC-NuSVC]": NOT_DEPRECATED,
    "test_probability_raises_futurewarning[False-NuSVC-NuSVC]": NOT_DEPRECATED,
    "test_svc_ovr_tie_breaking[42-SVC]": EXACT_TIE,
    "test_svc_ovr_tie_breaking[42-NuSVC]": EXACT_TIE,
}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", FAILING_CHECKS)
def test_check_estimator(name):
    results = check_estimator(getattr(svmgpu, name)(), on_fail=None)
    failed = {result["check_name"] for result in results if result["status"] == "failed"}
    assert len(results) > 50
    assert failed <= FAILING_CHECKS[name]


@pytest.mark.filterwarnings("ignore")
def test_check_estimator_on_a_search():
    def failures(search):
        results = check_estimator(
            search(svmgpu.SVC(), {"C": [0.1, 1]}, cv=2, error_score="raise"), on_fail=None
        )
        return {result["check_name"] for result in results if result["status"] == "failed"}

    assert failures(svmgpu.GridSearchCV) <= failures(svmgpu.GridSearchCV.__base__)


@pytest.mark.skipif(not sklearn.__version__.startswith("1.9."), reason="the list is of 1.9's tests")
def test_svm_tests_when_patched(tmp_path):
    command = [
        sys.executable,
        "-m",
        "svmgpu",
        "-m",
        "pytest",
        "-qrfE",
        "--pyargs",
        "sklearn.svm.tests",
    ]
    report = subprocess.run(
        command, cwd=tmp_path, capture_output=True, text=True, check=False
    ).stdout
    failed = set(re.findall(r"^(?:FAILED|ERROR) \S*::(\S+)", report, re.MULTILINE))
    assert failed <= FAILING_TESTS.keys(), report
    assert "test_timeout[lil_array]" in failed, "the tests did not run patched"
    assert int(re.findall(r"(\d+) passed", report)[-1]) > 290
