"""The estimators give what scikit-learn's give."""

import inspect
import pickle
import warnings

import numpy as np
import pytest
import scipy.sparse as sp
import sklearn
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import svm
from sklearn.calibration import CalibratedClassifierCV
from sklearn.exceptions import NotFittedError
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import svmgpu

WITH_KERNEL = ["SVC", "NuSVC", "SVR", "NuSVR", "OneClassSVM"]
NAMES = [*WITH_KERNEL, "LinearSVC", "LinearSVR"]


def dense(matrix):
    return matrix.toarray() if sp.issparse(matrix) else matrix


def values(estimator, X):
    return getattr(estimator, "decision_function", estimator.predict)(X)


def both(name, X, y, sample_weight=None, **parameters):
    return (
        getattr(module, name)(**parameters).fit(X, y, sample_weight=sample_weight)
        for module in (svmgpu, svm)
    )


@pytest.mark.parametrize("name", NAMES)
def test_signature(name):
    def describe(module):
        parameters = inspect.signature(getattr(module, name)).parameters.values()
        return [
            (p.name, p.kind, False if p.default == "deprecated" else p.default) for p in parameters
        ]

    assert describe(svmgpu)[:-2] == describe(svm)
    assert [name for name, *_ in describe(svmgpu)[-2:]] == ["backend", "n_jobs"]


@pytest.mark.parametrize("container", [np.asarray, sp.csr_matrix])
@pytest.mark.parametrize("kernel", ["rbf", "linear", "poly"])
@pytest.mark.parametrize("name", [*WITH_KERNEL, "two classes"])
def test_kernel_estimators(name, kernel, container, blobs, diabetes):
    X, y = diabetes if "SVR" in name else blobs
    if name == "two classes":
        name, y = "SVC", np.where(y == 0, "yes", "no")
    if name == "OneClassSVM":
        X = X / 10 + 1  # Around the origin its linear solution is zero.
    X, options = container(X), {"nu": 0.55} if name == "NuSVC" else {}
    ours, theirs = both(name, X, y, kernel=kernel, tol=1e-6, **options)

    extra = {name for name in vars(ours).keys() - vars(theirs).keys() if name[0] != "_"}
    assert extra == {"backend", "n_jobs", "backend_"}
    for attribute in vars(theirs).keys() - theirs.get_params().keys() - {"support_"}:
        mine, reference = getattr(ours, attribute), getattr(theirs, attribute)
        if sp.issparse(reference) or isinstance(reference, np.ndarray):
            assert (type(mine), mine.dtype, mine.ndim) == (
                type(reference),
                reference.dtype,
                reference.ndim,
            )
    assert ours.shape_fit_ == theirs.shape_fit_
    assert_array_equal(dense(ours.support_vectors_), dense(X)[ours.support_])
    assert_allclose(ours.n_support_, theirs.n_support_, atol=2)
    scale = np.abs(values(theirs, X)).max()
    assert_allclose(values(ours, X), values(theirs, X), atol=2e-3 * scale)
    assert_allclose(ours.intercept_, theirs.intercept_, atol=2e-3 * scale)
    if kernel == "linear":
        assert_allclose(dense(ours.coef_), dense(theirs.coef_), atol=2e-3 * scale)
    elif name != "OneClassSVM":  # These have one dual solution.
        table = np.zeros((2, len(dense(ours.dual_coef_)), len(y)))
        for k, estimator in enumerate((ours, theirs)):
            table[k][:, estimator.support_] = dense(estimator.dual_coef_)
        assert_allclose(table[0], table[1], atol=0.02 * np.abs(table).max())
    if "SVR" not in name:
        assert np.mean(ours.predict(X) == theirs.predict(X)) > 0.99
    assert ours.predict(X).dtype == theirs.predict(X).dtype


@pytest.mark.parametrize("container", [np.asarray, sp.csr_array])
@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        ("LinearSVC", {}),
        ("LinearSVC", {"loss": "hinge", "C": 0.1}),
        ("LinearSVC", {"fit_intercept": False}),
        ("LinearSVC", {"intercept_scaling": 0.1, "class_weight": "balanced"}),
        ("LinearSVC", {"class_weight": {0: 3, 2: 0.5}}),
        ("LinearSVR", {"epsilon": 0.2}),
        ("LinearSVR", {"loss": "squared_epsilon_insensitive", "fit_intercept": False}),
    ],
)
def test_linear_estimators(name, parameters, container, blobs, diabetes):
    X, y = diabetes if name == "LinearSVR" else blobs
    weights = np.random.default_rng(0).uniform(0.5, 2, len(y))
    ours, theirs = both(name, container(X), y, weights, tol=1e-7, max_iter=10**6, **parameters)
    assert_allclose(ours.coef_, theirs.coef_, atol=1e-4, strict=True)
    assert_allclose(ours.intercept_, theirs.intercept_, atol=1e-4, strict=True)


@pytest.mark.parametrize("class_weight", [None, "balanced", {0: 0.2, 2: 4}])
def test_weights(class_weight, blobs):
    X, y = blobs
    weights = np.random.default_rng(0).uniform(0.1, 3, len(y))
    ours, theirs = both(
        "SVC", X, y, weights, class_weight=class_weight, tol=1e-5, decision_function_shape="ovo"
    )
    assert_allclose(ours.class_weight_, theirs.class_weight_)
    assert_allclose(values(ours, X), values(theirs, X), atol=1e-3)


def test_rows_of_no_weight_are_left_out(iris):
    X, y = iris
    weights = np.where(y == 1, 0, 1.0)
    weights[:5] = -1
    ours = svmgpu.SVC(tol=1e-6).fit(X, y, sample_weight=weights)
    theirs = svm.SVC(tol=1e-6).fit(X[weights > 0], y[weights > 0])
    assert_array_equal(ours.classes_, [0, 2])
    assert_array_equal(ours.support_vectors_, X[ours.support_])
    assert_allclose(values(ours, X), values(theirs, X), atol=1e-4)


def test_precomputed_and_callable_kernels(blobs):
    X, y = blobs
    options = {"tol": 1e-5, "decision_function_shape": "ovo"}
    expected = values(svm.SVC(gamma=1 / 8, **options).fit(X[:600], y[:600]), X[600:])
    table = svmgpu.SVC(kernel="precomputed", **options).fit(rbf_kernel(X[:600]), y[:600])
    function = svmgpu.SVC(kernel=rbf_kernel, **options).fit(X[:600], y[:600])
    assert_allclose(values(table, rbf_kernel(X[600:], X[:600])), expected, atol=1e-3)
    assert_allclose(values(function, X[600:]), expected, atol=1e-3)
    assert_allclose(values(function.to_sklearn(), X[600:]), expected, atol=1e-3)


@pytest.mark.filterwarnings("error")
def test_probabilities(blobs):
    X, y = blobs
    ours = svmgpu.SVC(probability=True, random_state=0).fit(X, y)
    with warnings.catch_warnings(action="ignore", category=FutureWarning):
        theirs = svm.SVC(probability=True, random_state=0).fit(X, y)
    assert np.abs(ours.predict_proba(X) - theirs.predict_proba(X)).mean() < 0.01
    assert_allclose(ours.to_sklearn().predict_proba(X), ours.predict_proba(X), atol=1e-4)
    assert not hasattr(svmgpu.SVC(), "predict_proba")


def test_calibration_and_routing(blobs):
    X, y = blobs
    weights = np.random.default_rng(0).uniform(0.1, 3, len(y))

    def probabilities(module):
        with sklearn.config_context(enable_metadata_routing=True):
            scaler = StandardScaler().set_fit_request(sample_weight=False)
            machine = module.SVC(tol=1e-5).set_fit_request(sample_weight=True)
            calibrated = CalibratedClassifierCV(make_pipeline(scaler, machine), cv=3)
            return calibrated.fit(X, y == 0, sample_weight=weights).predict_proba(X)

    assert_allclose(probabilities(svmgpu), probabilities(svm), atol=1e-3)


@pytest.mark.parametrize("name", NAMES)
def test_pickling(name, blobs):
    X, y = blobs
    fitted = getattr(svmgpu, name)(**{"nu": 0.3} if "Nu" in name else {}).fit(X, y)
    assert_array_equal(values(pickle.loads(pickle.dumps(fitted)), X), values(fitted, X))


def test_edits_to_a_model_count(iris):
    X, y = iris
    ours = svmgpu.SVR().fit(X, y)
    before = ours.predict(X)
    ours._intercept_ += 1
    assert_allclose(ours.predict(X), before + 1)
    ours.dual_coef_ *= 2
    ours.support_vectors_ = ours.support_vectors_ + 0.5
    assert_allclose(ours.predict(X), ours.to_sklearn().predict(X))


def test_a_tube_with_no_violations(diabetes):
    X, y = (part[:60] for part in diabetes)
    assert np.abs(svmgpu.SVR(C=np.inf).fit(X, y).predict(X) - y).max() == pytest.approx(
        0.1, abs=2e-3
    )
    with pytest.raises(ValueError, match="within epsilon"):
        svmgpu.SVR(C=np.inf, kernel="linear").fit(X, y)


@pytest.mark.parametrize(
    ("estimator", "message"),
    [
        (svmgpu.SVC(C=-1), "'C' parameter"),
        (svmgpu.SVC(backend="tpu"), "'backend' parameter"),
        (svmgpu.SVC(n_jobs=0), "'n_jobs' parameter"),
        (svmgpu.SVC(gamma=0), "gamma"),
        (svmgpu.SVC(kernel="poly", degree=0), "degree"),
        (svmgpu.SVC(kernel="precomputed"), "square"),
        (svmgpu.SVC(kernel="linear", C=np.inf), "separa"),
        (svmgpu.NuSVC(nu=0.99), "infeasible"),
        (svmgpu.LinearSVC(penalty="l1"), "does not implement penalty='l1'"),
        (svmgpu.LinearSVC(multi_class="crammer_singer"), "does not implement"),
        (svmgpu.LinearSVC(class_weight={0: 0}), "does not implement"),
        (svmgpu.LinearSVC(loss="hinge", dual=False), "Unsupported"),
    ],
)
def test_refusals(estimator, message, blobs):
    with pytest.raises(ValueError, match=message):
        estimator.fit(*blobs)
    with pytest.raises(NotFittedError):
        estimator.predict(blobs[0])


def test_verbose(iris, capsys):
    svmgpu.SVC().fit(*iris)
    assert capsys.readouterr().out == ""
    svmgpu.SVC(verbose=True).fit(*iris)
    assert "SVC: done in" in capsys.readouterr().out
