"""Divides a search's trials into batches. A trial is one candidate's fit on one split."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.metrics._scorer import _MultimetricScorer, _PassthroughScorer, _Scorer
from sklearn.pipeline import Pipeline

from ._linear import LinearSVC, LinearSVR
from ._svm import SVC, SVR, NuSVC, NuSVR, OneClassSVM

# A subclass may fit in a way of its own, so only these very classes are batched.
MACHINES = (SVC, NuSVC, SVR, NuSVR, OneClassSVM, LinearSVC, LinearSVR)

# The parameters in which the candidates of one batch may differ.
SHARED = ("C", "nu", "epsilon", "kernel", "gamma", "degree", "coef0")

# Folds cut a batch's rows into groups, and the engine is slow on groups of a few rows.
MOST_FOLDS = 16

Candidate = dict[str, Any]
Split = tuple[NDArray[Any], NDArray[Any]]  # the rows to train on, and those to score


@dataclass
class Batch:
    """Some candidates on some splits, each under its number in the search."""

    candidates: dict[int, Candidate]
    splits: dict[int, Split]
    # False leaves each trial to scikit-learn.
    shared: bool = False
    # True says that the splits are folds of the same rows: each trains on all that it does not score.
    folds: bool = False


def configure(estimator: Any, candidate: Candidate) -> Any:
    return clone(estimator).set_params(**clone(candidate, safe=False))


def final_step(estimator: Any) -> tuple[str, Any]:
    """Returns the prefix of the final step's parameters, and that step."""
    if type(estimator) is Pipeline and estimator.steps:
        name, step = estimator.steps[-1]
        return f"{name}__", step
    return "", estimator


def may_need_probabilities(scorer: Any) -> bool:
    if isinstance(scorer, _MultimetricScorer):
        return any(map(may_need_probabilities, scorer._scorers.values()))
    if isinstance(scorer, _Scorer):
        return "proba" in np.atleast_1d(scorer._response_method)[0]
    return not isinstance(scorer, _PassthroughScorer)


def can_share(machine: Any, scorer: Any) -> bool:
    if type(machine) not in MACHINES or getattr(machine, "_is_precomputed", False):
        return False
    return not (getattr(machine, "_calibrates", False) and may_need_probabilities(scorer))


def group_candidates(
    estimator: Any, candidates: list[Candidate], scorer: Any, apart: Iterable[str] = ()
) -> tuple[list[dict[int, Candidate]], dict[int, Candidate]]:
    """Returns the groups of candidates that can share a batch, and those that cannot.

    The members of a group also agree in the final step's parameters that are named in `apart`.
    """
    groups: defaultdict[object, dict[int, Candidate]] = defaultdict(dict)
    alone = {}
    for number, candidate in enumerate(candidates):
        prefix, machine = final_step(configure(estimator, candidate))
        if not can_share(machine, scorer):
            alone[number] = candidate
            continue
        free = {prefix + name for name in SHARED if name not in apart}
        # A grid repeats the very same objects, which need not be hashable or comparable.
        key = frozenset((name, id(value)) for name, value in candidate.items() if name not in free)
        groups[key][number] = candidate
    return list(groups.values()), alone


def group_folds(splits: list[Split], rows: int) -> list[tuple[dict[int, Split], bool]]:
    """Gathers runs of splits that are folds of the same rows, and marks them True."""
    runs: list[tuple[dict[int, Split], bool]] = []
    taken = np.ones(rows, dtype=bool)
    for number, (train, test) in enumerate(splits):
        is_fold = np.array_equal(np.sort(np.concatenate([train, test])), np.arange(rows))
        has_room = runs and runs[-1][1] and len(runs[-1][0]) < MOST_FOLDS
        if not (is_fold and has_room) or taken[test].any():
            runs.append(({}, is_fold))
            taken[:] = False
        runs[-1][0][number] = train, test
        if is_fold:
            taken[test] = True
    return runs


def plan(
    estimator: Any,
    candidates: list[Candidate],
    splits: list[Split],
    rows: int,
    scorer: Any,
    workers: int,
) -> list[Batch]:
    """Returns batches that are as large as they can be while every worker has one.

    A path of C is never divided, since each value starts from the solution for the last.
    """
    apart = () if workers <= len(splits) else [name for name in SHARED if name != "C"]
    groups, alone = group_candidates(estimator, candidates, scorer, apart)
    singly = [({number: split}, False) for number, split in enumerate(splits)]
    # A pipeline's earlier steps give each split a matrix of its own.
    runs = singly if type(estimator) is Pipeline else group_folds(splits, rows)
    if workers > 1:
        runs = [({number: run[number]}, folds) for run, folds in runs for number in run]
    shared = [Batch(group, run, True, folds) for group in groups for run, folds in runs]
    return shared + [Batch({n: one}, run) for n, one in alone.items() for run, _ in singly]
