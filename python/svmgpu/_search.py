"""A grid search that solves its folds and candidates together."""

import time
from concurrent.futures import CancelledError
from itertools import product
from typing import Any, Self

import numpy as np
from joblib import effective_n_jobs
from joblib.parallel import get_active_backend
from sklearn.base import _fit_context, clone, is_classifier
from sklearn.metrics._scorer import _MultimetricScorer
from sklearn.model_selection import ParameterGrid, check_cv
from sklearn.model_selection import _search as original
from sklearn.model_selection._validation import (
    _insert_error_scores,
    _warn_or_raise_about_fit_failures,
)
from sklearn.pipeline import Pipeline
from sklearn.utils import indexable
from sklearn.utils.parallel import Parallel, delayed
from sklearn.utils.validation import _check_method_params, _num_samples

from . import _batch
from ._arrays import to_host
from ._batch import Outcome, Scoring, Trial
from ._estimator import logger
from ._plan import Batch, Split, configure, group_candidates, plan

# How many times in a row a cluster may lose the data before any further batch is done.
MOST_LOSSES = 3


class GridSearchCV(original.GridSearchCV):
    """`sklearn.model_selection.GridSearchCV`, with the same parameters and results.

    Where the estimator is one of this package's, alone or at the end of a Pipeline, its trials
    are solved as shared batches. Any other search is left to scikit-learn.
    """

    @_fit_context(prefer_skip_nested_validation=False)
    def fit(self, X: Any, y: Any = None, **params: Any) -> Self:
        """Cross-validates every candidate, and with `refit` trains the best on all of X."""
        scorer, metric = self._get_scorers()
        candidates = list(ParameterGrid(self.param_grid))
        groups, alone = group_candidates(self.estimator, candidates, scorer)
        if not groups or getattr(self, "_skl_callbacks", None):  # Those expect a call for each fit.
            super().fit(X, y, **params)
            return self

        X, y = indexable(to_host(X), to_host(y))
        params = _check_method_params(X, {name: to_host(value) for name, value in params.items()})
        routed = self._get_routed_params_for_fit(params)
        cv = check_cv(self.cv, y, classifier=is_classifier(self.estimator))
        splits = [as_indices(split, X) for split in cv.split(X, y, **routed.splitter.split)]
        self.n_splits_ = cv.get_n_splits(X, y, **routed.splitter.split)
        if not splits or len(splits) != self.n_splits_:
            raise ValueError(f"cv promised {self.n_splits_} splits, and gave {len(splits)}")

        # The engine has a thread on every core. So more processes on this machine pay only for
        # work that is not the engine's, or where the user has chosen how joblib is to run.
        is_all_engine = not alone and type(self.estimator) is not Pipeline
        is_default = getattr(get_active_backend(prefer="threads")[0], "uses_threads", False)
        in_process = is_default and (is_all_engine or effective_n_jobs(self.n_jobs) == 1)
        workers = 1 if in_process else effective_n_jobs(self.n_jobs)
        batches = plan(self.estimator, candidates, splits, _num_samples(X), scorer, workers)
        if self.verbose > 0:
            print(
                f"Fitting {len(candidates)} candidates on {len(splits)} splits, in {len(batches)} batches"
            )
        how = Scoring(
            clone(self.estimator), scorer, self.return_train_score, self.error_score, self.verbose
        )
        done = self._run(batches, in_process, how, X, y, routed.estimator.fit, routed.scorer.score)

        outcomes = [done[trial] for trial in product(range(len(candidates)), range(len(splits)))]
        self._record(candidates, outcomes, scorer, metric)
        if self.refit:
            started = time.perf_counter()
            self.best_estimator_ = configure(self.estimator, self.best_params_)
            self.best_estimator_.fit(*([X] if y is None else [X, y]), **routed.estimator.fit)
            self.refit_time_ = time.perf_counter() - started
            if hasattr(self.best_estimator_, "feature_names_in_"):
                self.feature_names_in_ = self.best_estimator_.feature_names_in_
        return self

    def _run(self, batches: list[Batch], in_process: bool, *arguments: Any) -> dict[Trial, Outcome]:
        """Runs the batches through joblib.

        Its Dask backend sends each large argument to the cluster once. If the only worker that
        holds one dies, Dask cancels the tasks that need it, and they are submitted again.
        """
        done: dict[Trial, Outcome] = {}
        losses = 0
        while batches:
            if in_process:
                results = (_batch.run(batch, *arguments) for batch in batches)
            else:
                parallel = Parallel(
                    self.n_jobs,
                    pre_dispatch=self.pre_dispatch,
                    batch_size=1,
                    return_as="generator_unordered",
                )
                results = parallel(delayed(_batch.run)(batch, *arguments) for batch in batches)
            try:
                for outcomes in results:
                    done |= outcomes
                    losses = 0
            except CancelledError as error:
                if (losses := losses + 1) > MOST_LOSSES:
                    raise
                logger.warning("the cluster lost some batches, which are sent again: %s", error)
            batches = [b for b in batches if (min(b.candidates), min(b.splits)) not in done]
        return done

    def _record(
        self, candidates: list[Any], outcomes: list[Outcome], scorer: Any, metric: str
    ) -> None:
        """Sets the attributes that describe the search, and chooses the best candidate."""
        _warn_or_raise_about_fit_failures(outcomes, self.error_score)
        if callable(self.scoring):  # Only its results tell whether it gives several scores.
            _insert_error_scores(outcomes, self.error_score)
        self.multimetric_ = isinstance(outcomes[0]["test_scores"], dict)
        if self.multimetric_:
            self._check_refit_for_multimetric(outcomes[0]["test_scores"])
            metric = self.refit
        self.scorer_ = scorer._scorers if isinstance(scorer, _MultimetricScorer) else scorer
        self.cv_results_ = self._format_results(candidates, self.n_splits_, outcomes)
        if self.multimetric_ and not self.refit:
            return
        self.best_index_ = self._select_best_index(self.refit, metric, self.cv_results_)
        self.best_params_ = candidates[self.best_index_]
        if not callable(self.refit):
            self.best_score_ = self.cv_results_[f"mean_test_{metric}"][self.best_index_]


def as_indices(split: Any, X: Any) -> Split:
    """Returns a split as two arrays of row numbers, though it may be lists or masks."""
    rows = np.arange(_num_samples(X))
    return rows[split[0]], rows[split[1]]
