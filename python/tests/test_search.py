"""GridSearchCV gives scikit-learn's results, from shared batches."""

import os
import signal

import joblib
import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
import sklearn
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import model_selection as selection
from sklearn import svm
from sklearn.datasets import load_digits
from sklearn.decomposition import PCA
from sklearn.exceptions import FitFailedWarning
from sklearn.linear_model import RidgeClassifier
from sklearn.metrics import get_scorer
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

import svmgpu
from svmgpu import _estimator

GRID = {"C": [0.3, 3], "gamma": ["scale", 0.2]}
TIGHT = {"tol": 1e-6}


@pytest.fixture
def calls(monkeypatch):
    """Lists the engine's training operations as they are called."""
    called, call = [], _estimator.call
    monkeypatch.setattr(
        _estimator, "call", lambda name, *rest: (called.append(name), call(name, *rest))[1]
    )
    return called


def compare(make, grid, X, y, fit=None, atol=1e-4, **options):
    """Searches with `make(svmgpu)` and with `make(svm)`, and returns the first."""
    ours = svmgpu.GridSearchCV(make(svmgpu), grid, **options).fit(X, y, **fit or {})
    theirs = selection.GridSearchCV(make(svm), grid, **options).fit(X, y, **fit or {})
    assert {n for n in vars(ours) if n[0] != "_"} == {n for n in vars(theirs) if n[0] != "_"}
    assert list(ours.cv_results_) == list(theirs.cv_results_)
    for key, expected in theirs.cv_results_.items():
        if key.startswith(("split", "mean_test", "mean_train")):
            assert_allclose(ours.cv_results_[key], expected, atol=atol, err_msg=key)
    assert getattr(ours, "best_index_", None) == getattr(theirs, "best_index_", None)
    return ours


def svc(module):
    return module.SVC(**TIGHT)


def resampled(rows):
    random = np.random.default_rng(0)
    return [(random.integers(rows - 200, size=rows), np.arange(rows - 200, rows)) for _ in range(2)]


@pytest.mark.parametrize(
    ("cv", "batches"),
    [
        (3, 1),
        (selection.RepeatedStratifiedKFold(n_splits=2, n_repeats=2, random_state=0), 2),
        (selection.ShuffleSplit(2, train_size=0.5, test_size=0.2, random_state=0), 2),
        (selection.TimeSeriesSplit(2), 2),
        (selection.PredefinedSplit(np.arange(900) % 3 - 1), 1),
        (resampled(900), 2),
    ],
    ids=["folds", "repeated", "shuffled", "time", "predefined", "resampled"],
)
def test_splitters(cv, batches, blobs, calls):
    compare(svc, GRID, *blobs, cv=cv)
    assert calls == ["search"] * batches + ["fit"]


def test_several_scorers_with_groups_and_weights(blobs, calls):
    X, y = blobs
    fit = {"groups": np.arange(900) % 7, "sample_weight": np.linspace(0.5, 2, 900)}
    compare(
        lambda module: module.SVC(class_weight="balanced", **TIGHT),
        GRID,
        pd.DataFrame(X).add_prefix("x"),
        pd.Series(np.where(y == 2, "rare", "common")),
        fit,
        cv=selection.GroupKFold(3),
        scoring=["roc_auc", "balanced_accuracy"],
        refit="roc_auc",
        return_train_score=True,
    )
    assert calls == ["search", "fit"]


def test_a_scorer_sees_a_whole_model(blobs, calls):
    def scorer(estimator, X, y):
        return {
            "elsewhere": estimator.decision_function(X + 1).mean(),
            "rows": estimator.shape_fit_[0],
            "support": np.average(estimator.support_, weights=np.abs(estimator.dual_coef_[0]))
            / 900,
        }

    cv = selection.ShuffleSplit(2, random_state=0)
    compare(svc, GRID, blobs[0], blobs[1] == 0, scoring=scorer, refit=False, cv=cv)
    assert set(calls) == {"search"}


@pytest.mark.parametrize(
    ("name", "grid"),
    [
        ("SVR", {"C": [0.1, 1], "epsilon": [0.1, 0.5], "kernel": ["rbf", "linear"]}),
        ("NuSVR", {"nu": [0.2, 0.6]}),
        ("NuSVC", [{"nu": [0.3, 0.4]}, {"nu": [0.5], "kernel": ["poly"], "coef0": [1, 2]}]),
        ("LinearSVC", {"C": [0.001, 1], "class_weight": [None, "balanced"], "max_iter": [10**6]}),
        ("LinearSVR", {"C": [0.001, 0.01], "max_iter": [10**6]}),
        ("OneClassSVM", {"nu": [0.1, 0.5]}),
    ],
)
def test_every_estimator(name, grid, blobs, diabetes, calls):
    X, y = diabetes if "SVR" in name else blobs
    scoring = (lambda model, X, y: model.score_samples(X).mean() / 100) if "One" in name else None
    compare(
        lambda module: getattr(module, name)(**TIGHT),
        grid,
        sp.csr_array(X),
        y,
        cv=3,
        scoring=scoring,
    )
    assert calls.count("fit") == 1


@pytest.mark.parametrize("routing", [False, True])
def test_pipeline(routing, blobs, calls):
    def make(module):
        steps = {"scale": StandardScaler(), "pca": PCA(), "svm": svc(module)}
        if routing:
            steps["scale"].set_fit_request(sample_weight=False)
            steps["svm"].set_fit_request(sample_weight=True)
        return Pipeline(list(steps.items()))

    grid = {"pca__n_components": [3, 6], "svm__C": [0.3, 3]}
    fit = {"sample_weight" if routing else "svm__sample_weight": np.linspace(0.1, 2, 900)}
    with sklearn.config_context(enable_metadata_routing=routing):
        scoring = get_scorer("accuracy")
        if routing:
            scoring.set_score_request(sample_weight=False)
        compare(make, grid, *blobs, fit, cv=3, scoring=scoring)
    assert calls == ["search"] * 6 + ["fit"]


def test_other_estimators_among_the_candidates(blobs):
    def search(module, kind):
        grid = [{"last": [svc(module)], "last__C": [0.3, 3]}, {"last": [RidgeClassifier()]}]
        pipeline = Pipeline([("scale", StandardScaler()), ("last", svc(module))])
        return kind(pipeline, grid, cv=3, n_jobs=2).fit(*blobs).cv_results_["mean_test_score"]

    assert_allclose(search(svmgpu, svmgpu.GridSearchCV), search(svm, selection.GridSearchCV))


@pytest.mark.filterwarnings("ignore::FutureWarning")
@pytest.mark.parametrize(
    ("scoring", "operation"), [("accuracy", "search"), ("neg_log_loss", "fit")]
)
def test_probabilities_are_fitted_only_for_a_scorer_that_may_need_them(
    scoring, operation, blobs, calls
):
    def make(module):
        return module.SVC(probability=True, random_state=0)

    search = compare(make, {"C": [0.03, 3]}, *blobs, scoring=scoring, cv=2, atol=0.03)
    assert calls[0] == operation
    assert search.predict_proba(blobs[0]).shape == (900, 3)


@pytest.mark.filterwarnings("ignore:One or more of the test scores")
@pytest.mark.parametrize("bad", [0.99, 7])
def test_a_candidate_that_fails(bad, blobs):
    with pytest.warns(FitFailedWarning):
        search = compare(lambda module: module.NuSVC(**TIGHT), {"nu": [0.4, bad]}, *blobs, cv=2)
    assert_array_equal(np.isnan(search.cv_results_["mean_test_score"]), [False, True])
    with pytest.raises(ValueError, match="nu"):
        search.set_params(error_score="raise").fit(*blobs)


def test_a_class_that_a_split_lacks(iris):
    compare(svc, GRID, *iris, cv=selection.KFold(3))


def test_dask(tmp_path, caplog):
    distributed = pytest.importorskip("distributed")
    X, y = load_digits(return_X_y=True)

    def search(doomed=()):
        """Kills the given workers once one of them has solved a batch."""

        def scorer(estimator, X, y):
            if os.getpid() in doomed:
                for process in sorted(doomed, key=lambda process: process == os.getpid()):
                    os.kill(process, signal.SIGKILL)
            return {"accuracy": estimator.score(X, y), "process": os.getpid()}

        grid = {"C": [0.3, 3], "gamma": [1e-4, 1e-3]}
        searcher = svmgpu.GridSearchCV(svmgpu.SVC(), grid, scoring=scorer, refit=False)
        results = searcher.fit(X, y).cv_results_
        return (
            [results[f"split{k}_test_{name}"] for k in range(5)] for name in ("accuracy", "process")
        )

    expected, _ = search()
    options = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": tmp_path}
    with (
        distributed.Client(n_workers=2, threads_per_worker=1, **options) as client,
        joblib.parallel_config(backend="dask"),
    ):
        for deaths in range(3):  # With both workers goes every copy of the data.
            client.wait_for_workers(2)
            workers = list(client.run(os.getpid).values())
            accuracy, processes = search(workers[:deaths])
            assert_array_equal(accuracy, expected)
            scored = set(np.ravel(processes))
            assert scored.isdisjoint(workers[:deaths]) if deaths else scored == set(workers)
    assert "sent again" in caplog.text
