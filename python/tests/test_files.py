"""Models pass to and from scikit-learn, model files and the command."""

import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone, is_regressor

import svmgpu

ESTIMATORS = [
    svmgpu.SVC(C=3, probability=True, random_state=0, decision_function_shape="ovr"),
    svmgpu.SVC(kernel="linear"),
    svmgpu.NuSVC(nu=0.3, kernel="poly", degree=2, coef0=1),
    svmgpu.SVR(epsilon=0),
    svmgpu.SVR(epsilon=100),  # It has no support vectors.
    svmgpu.NuSVR(),
    svmgpu.OneClassSVM(nu=0.2),
    svmgpu.LinearSVC(C=0.5, intercept_scaling=2),
    svmgpu.LinearSVR(fit_intercept=False, loss="squared_epsilon_insensitive"),
]


def assert_same_answers(actual, expected, X, atol):
    for method in ("predict", "decision_function", "predict_proba"):
        if hasattr(expected, method):
            assert_allclose(getattr(actual, method)(X), getattr(expected, method)(X), atol=atol)


@pytest.mark.parametrize("container", [np.asarray, sp.csr_array])
@pytest.mark.parametrize("estimator", ESTIMATORS, ids=repr)
def test_round_trips(estimator, container, iris, tmp_path):
    X, y = container(iris[0]), iris[1]
    fitted = clone(estimator).fit(X, y)
    fitted.save(tmp_path / "model")
    loaded = svmgpu.load(tmp_path / "model")
    assert type(loaded) is type(fitted)
    assert loaded.get_params() | {"gamma": 0, "random_state": 0} == fitted.get_params() | {
        "gamma": 0,
        "random_state": 0,
    }
    assert_same_answers(pickle.loads(pickle.dumps(loaded)), fitted, X, atol=1e-12)
    for source in (fitted, loaded):
        plain = pickle.dumps(source.to_sklearn())
        assert b"svmgpu" not in plain
        assert_same_answers(pickle.loads(plain), fitted, X, atol=1e-8)


@pytest.mark.parametrize(
    "labels", [["no", "yes"], [False, True], [-1, 1], [1.0, 2.0], ["1_0", "2"], ["nan", "x"]]
)
def test_labels_come_back(labels, iris, tmp_path):
    X, y = iris[0], np.array(labels)[iris[1] % 2]
    svmgpu.SVC().fit(X, y).save(tmp_path / "model")
    assert_array_equal(svmgpu.load(tmp_path / "model").classes_, np.array(labels), strict=True)


@pytest.fixture
def table(blobs, tmp_path):
    frame = pd.DataFrame(blobs[0] * np.arange(1, 9) + 5).add_prefix("x")
    frame.assign(label=blobs[1]).to_csv(tmp_path / "table.csv", index=False)
    return frame


@pytest.mark.parametrize("estimator", [svmgpu.SVC(), svmgpu.LinearSVC(), svmgpu.SVR()], ids=repr)
def test_the_command_serves_a_saved_model(estimator, table, blobs, run, tmp_path):
    estimator.fit(table, blobs[1]).save(tmp_path / "model")
    table[table.columns[::-1]].to_csv(tmp_path / "reversed.csv", index=False)
    run("svmgpu", "predict", "--model", "model", "--output", "out", "reversed.csv")
    assert_allclose(np.loadtxt(tmp_path / "out"), estimator.predict(table), atol=1e-5)


@pytest.mark.parametrize(
    ("flags", "kind"),
    [
        ("--scale standard", "SVC"),
        ("--scale minmax --kernel poly", "SVC"),
        ("--scale maxabs --type nu-svc --nu 0.3", "NuSVC"),
        ("--scale unit", "SVC"),
        ("--scale standard --type epsilon-svr --scale-target", "SVR"),
        ("--scale standard --kernel linear --loss squared-hinge", "SVC"),
        ("--scale standard --kernel linear --multiclass ovr", "LinearSVC"),
        ("--scale standard --multiclass ovr", "OneVsRestModel"),
    ],
)
def test_a_model_from_the_command(flags, kind, table, run, tmp_path):
    run("svmgpu", "fit", *flags.split(), "--model", "model", "table.csv")
    run("svmgpu", "predict", "--model", "model", "--output", "out", "table.csv")
    expected, loaded = np.loadtxt(tmp_path / "out"), svmgpu.load(tmp_path / "model")
    assert type(loaded).__name__ == kind
    assert_allclose(loaded.predict(table), expected, atol=1e-4)
    if kind == "OneVsRestModel":
        assert_array_equal(loaded.decision_function(table).argmax(axis=1), expected)
    else:
        assert_allclose(
            loaded.to_sklearn().predict(table), expected, atol=1e-3 if is_regressor(loaded) else 0
        )
    loaded.save(tmp_path / "again")
    assert (tmp_path / "again").read_bytes() == (tmp_path / "model").read_bytes()


def test_a_large_linear_model_keeps_only_weights(tmp_path):
    random = np.random.default_rng(0)
    X, y = random.normal(size=(3000, 100)), random.integers(3, size=3000)
    fitted = svmgpu.SVC(kernel="linear", C=0.01, decision_function_shape="ovo").fit(X, y)
    fitted.save(tmp_path / "model")
    loaded = svmgpu.load(tmp_path / "model").set_params(decision_function_shape="ovo")
    assert len(loaded.support_vectors_) == 3
    assert_allclose(loaded.coef_, fitted.coef_, atol=1e-10)
    assert_same_answers(loaded.to_sklearn(), fitted, X, atol=1e-8)


def test_a_model_from_libsvm(tmp_path):
    lines = ["svm_type c_svc", "kernel_type linear", "nr_class 2", "total_sv 2", "rho 1"]
    lines += ["label 7 3", "nr_sv 1 1", "SV", "1 1:2", "-1 1:1", ""]
    (tmp_path / "model").write_text("\n".join(lines))
    # The function is 2x − x − 1, and positive for the class 7.
    assert_array_equal(svmgpu.load(tmp_path / "model").predict([[0.5, 9], [1.5, 9]]), [3, 7])


def test_bad_files(iris, tmp_path):
    with pytest.raises(FileNotFoundError):
        svmgpu.load(tmp_path / "missing")
    with pytest.raises(ValueError, match="not a svmgpu model"):
        svmgpu.load(__file__)
    with pytest.raises(OSError):
        svmgpu.SVC().fit(*iris).save(tmp_path / "no folder" / "model")


def test_the_package_carries_notices():
    notices = Path(svmgpu.__file__).with_name("THIRD_PARTY_NOTICES.txt").read_text("utf-8")
    assert "gonum.org/v1/gonum" in notices
    assert "The Go Authors" in notices
