"""Fits and scores one batch of a search, in this process or in a worker."""

import copy
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.model_selection._validation import _fit_and_score, _score
from sklearn.utils import _safe_indexing
from sklearn.utils.validation import _check_method_params, _num_samples, validate_data

from ._arrays import CHECKS, to_host, vector
from ._estimator import Training, fitted_state, logger
from ._library import Message
from ._plan import Batch, Split, configure, final_step

Trial = tuple[int, int]  # the numbers of a candidate and of a split
Outcome = dict[str, Any]  # a trial's scores and times, as scikit-learn records them


@dataclass
class Scoring:
    """The part of a search that is the same for every batch, beside the data."""

    estimator: Any
    scorer: Any
    return_train_score: bool
    error_score: float | str
    verbose: int


def take(values: Any, rows: NDArray[Any]) -> Any:
    return None if values is None else _safe_indexing(values, rows)


def run(
    batch: Batch, how: Scoring, X: Any, y: Any, fit_params: Message, score_params: Message
) -> dict[Trial, Outcome]:
    """Returns the outcome of each of the batch's trials.

    A trial that fails in the shared solve is repeated alone. It then either succeeds, or fails
    just as it would in scikit-learn's search.
    """
    solved = None
    if batch.shared:
        try:
            solved = SharedSolve(batch, how, X, y, fit_params)
        except Exception as error:  # noqa: BLE001 - It is raised again by the trial at fault.
            logger.info("a batch is fitted one trial at a time: %s", error)
    outcomes: dict[Trial, Outcome] = {}
    for number, split in batch.splits.items():
        if solved:
            outcomes |= dict(solved.score(number, score_params))
        for candidate, parameters in batch.candidates.items():
            if (candidate, number) not in outcomes:
                outcomes[candidate, number] = _fit_and_score(
                    clone(how.estimator),
                    X,
                    y,
                    scorer=how.scorer,
                    train=split[0],
                    test=split[1],
                    verbose=how.verbose,
                    parameters=parameters,
                    fit_params=fit_params,
                    score_params=score_params,
                    return_train_score=how.return_train_score,
                    return_times=True,
                    error_score=how.error_score,
                )
    return outcomes


class SharedSolve:
    """The models of a batch's trials, from one call of the engine."""

    def __init__(self, batch: Batch, how: Scoring, X: Any, y: Any, fit_params: Message) -> None:
        started = time.perf_counter()
        self.how, self.X, self.y, self.splits = how, X, y, batch.splits
        configured = {n: configure(how.estimator, one) for n, one in batch.candidates.items()}
        self.machines = {n: final_step(estimator)[1] for n, estimator in configured.items()}
        # The first candidate prepares the data for all, and holds the fitted earlier steps.
        self.first = next(iter(configured.values()))
        self.template = final_step(self.first)[1]
        points = []
        for machine in self.machines.values():
            machine._validate_params()
            points.append(machine._parameters() | {"probability": False})
        if batch.folds:
            self.data, self.rows = self.check(X, y, **fit_params), batch.splits
        else:
            ((number, split),) = batch.splits.items()
            self.data, rows = self.stack(split, fit_params)
            self.rows = {number: rows}
        folds, self.states = [], {}
        for number, (train, test) in self.rows.items():
            weights = self.template._class_weights(
                self.data.y[train], take(self.data.weights, train)
            )
            folds.append({"rows": vector(test, np.int32), "class_weights": weights})
            self.states[number] = fitted_state(self.template)
        request: Message = {
            "samples": self.template._samples(self.data),
            "points": points,
            "folds": folds,
        }
        request["round_gamma"] = batch.folds
        self.result = self.template._solve("search", self.data.X, request, how.verbose)
        self.fit_time = (time.perf_counter() - started) / (len(points) * len(folds))

    def check(self, X: Any, y: Any = None, sample_weight: Any = None) -> Training:
        arguments = map(to_host, (X, y, sample_weight))
        data: Training = self.template._check_training(*arguments)
        return data

    def stack(self, split: Split, fit_params: Message) -> tuple[Training, Split]:
        """Returns a split's training rows above its test rows, as the SVM would be given them."""
        train, test = split
        fit_params = _check_method_params(self.X, fit_params, indices=train)
        X_test, checked = take(self.X, test), []
        # With this in the place of the SVM's fit, a pipeline fits and routes as it always does.
        self.template.fit = lambda *args, **kwargs: checked.append(self.check(*args, **kwargs))
        try:
            self.first.fit(take(self.X, train), take(self.y, train), **fit_params)
        finally:
            del self.template.fit
        if self.first is not self.template:
            for _, _, step in self.first._iter(with_final=False):
                X_test = step.transform(X_test)
        ((X, y, weights),) = checked
        X_test = validate_data(self.template, to_host(X_test), reset=False, **CHECKS)
        X = sp.vstack([X, X_test], format="csr") if sp.issparse(X) else np.concatenate([X, X_test])
        # The test rows never train, so any label and weight will do for them.
        padding = 0, _num_samples(X_test)
        weights = None if weights is None else np.pad(weights, padding, constant_values=1)
        rows = np.arange(X.shape[0])
        return Training(X, np.pad(y, padding), weights), (rows[: len(y)], rows[len(y) :])

    def score(self, number: int, score_params: Message) -> Iterator[tuple[Trial, Outcome]]:
        """Scores the trials of one split that were solved."""
        train, test = self.splits[number]
        parts = {"test_scores": test}
        if self.how.return_train_score:
            parts["train_scores"] = train
        given = {
            name: (
                take(self.X, rows),
                take(self.y, rows),
                _check_method_params(self.X, score_params, rows),
            )
            for name, rows in parts.items()
        }
        held_out = (
            given["test_scores"][0] if self.data.X is self.X else self.data.X[self.rows[number][1]]
        )
        fold = list(self.splits).index(number)
        for candidate, trials in zip(self.machines, self.result["trials"], strict=True):
            if trials[fold] is None:
                continue
            estimator = self.fitted(candidate, number, trials[fold], held_out)
            outcome: Outcome = {"fit_error": None, "fit_time": self.fit_time}
            for name, (X, y, params) in given.items():
                started = time.perf_counter()
                outcome[name] = _score(
                    estimator, X, y, self.how.scorer, params, self.how.error_score
                )
                outcome.setdefault("score_time", time.perf_counter() - started)
            yield (candidate, number), outcome

    def fitted(self, candidate: int, number: int, trial: Message, held_out: Any) -> Any:
        """Returns a trial's estimator, as if it had been fitted to its own training rows."""
        machine, train = copy.copy(self.machines[candidate]), self.rows[number][0]
        vars(machine).update(self.states[number], backend_=self.result["backend"])
        machine._adopt(trial["model"], self.data.X, {"rounds": 0, "steps": 0})
        if hasattr(machine, "support_"):
            place = np.zeros(self.data.X.shape[0], dtype=np.int32)
            place[train] = np.arange(len(train))
            machine.support_ = place[machine.support_]
            machine.shape_fit_ = len(train), self.data.X.shape[1]
            machine._held_out = held_out, trial["outputs"]
        if self.first is self.template:
            return machine
        pipeline = copy.copy(self.first)
        pipeline.steps = [*pipeline.steps[:-1], (pipeline.steps[-1][0], machine)]
        return pipeline
