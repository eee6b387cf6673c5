"""The peers: which jobs each offers, and how it spells svmgpu's flags."""

import argparse
import importlib
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

CACHE_MEGABYTES = 8000
RECIPE_FLAGS = {"batch_size": int, "lr": float, "epochs": int, "threshold": float}
MACHINES = {
    "c-svc": "SVC",
    "nu-svc": "NuSVC",
    "epsilon-svr": "SVR",
    "nu-svr": "NuSVR",
    "one-class": "OneClassSVM",
}


def recipe_settings(job: argparse.Namespace) -> dict[str, Any]:
    return {name: getattr(job, name) for name in RECIPE_FLAGS if getattr(job, name) is not None}


def method_of(job: argparse.Namespace) -> str:
    """Default PGD has SMO's optimum, so the same peers."""
    if recipe_settings(job):
        return "the recipe"
    return "QP" if job.solver == "qp" else "SMO"


def numeric_gamma(gamma: str | float, x: Any) -> float:
    if gamma == "scale":
        variance = x.power(2).mean() - x.mean() ** 2 if sparse.issparse(x) else x.var()
        return float(1 / (x.shape[1] * variance))
    return float(1 / x.shape[1] if gamma == "auto" else gamma)


@dataclass
class Peer:
    package: str
    module: str  # has classes named and used like scikit-learn's
    dtype: str
    method: str = "SMO"
    knows_gamma_scale: bool = True

    def describe(self) -> str:
        importlib.import_module(self.module)
        version = getattr(importlib.import_module(self.package), "__version__", "(no version)")
        return f"{self.package} {version}, {self.dtype} input"

    def machine(self, svm_type: str) -> Any:
        return getattr(importlib.import_module(self.module), MACHINES[svm_type], None)

    def refusal(self, job: argparse.Namespace) -> str | None:
        if method_of(job) != self.method:
            return f"runs only {self.method}"
        if job.multiclass == "ovr":
            return "has no one-vs-rest"
        if self.machine(job.type) is None:
            return f"has no {job.type}"
        if job.command == "tune" and not self.knows_gamma_scale:
            return "cannot measure gamma in each fold"
        if job.command == "tune" and job.scale not in ("none", "unit"):
            return "does not scale each fold apart"
        return None

    def warm_up(self, svm_type: str) -> None:
        """Starts libraries, thread pools and devices, which is no part of a fit."""
        x = np.eye(4, dtype=self.dtype)
        self.machine(svm_type)().fit(x, np.array([0, 0, 1, 1], self.dtype)).predict(x)

    def build(self, job: argparse.Namespace, parameters: dict[str, Any], x: Any) -> Any:
        settings = parameters | recipe_settings(job)
        if self.method == "SMO":
            settings["cache_size"] = CACHE_MEGABYTES
        if job.probability:
            settings["probability"] = True
        if not self.knows_gamma_scale:
            settings["gamma"] = numeric_gamma(settings.get("gamma", "scale"), x)
        if self.package == "thundersvm" and settings.get("kernel") == "poly":
            settings["kernel"] = "polynomial"
        return self.machine(job.type)(**settings)


@dataclass
class LinearPeer(Peer):
    """LinearSVC, which is always one-vs-rest and penalises its intercept."""

    loss: str = "squared_hinge"

    def machine(self, svm_type: str) -> Any:
        return importlib.import_module(self.module).LinearSVC

    def refusal(self, job: argparse.Namespace) -> str | None:
        suits = job.kernel == "linear" and job.type == "c-svc" and not job.probability
        return None if suits and method_of(job) == self.method else "runs only linear C-SVC"

    def build(self, job: argparse.Namespace, parameters: dict[str, Any], x: Any) -> Any:
        return self.machine(job.type)(C=parameters.get("C", 1), loss=self.loss)


PEERS = {
    "sklearn": Peer("sklearn", "sklearn.svm", "float64"),
    "intelex": Peer("sklearnex", "sklearnex.svm", "float32"),
    "linearsvc": LinearPeer("sklearn", "sklearn.svm", "float64"),
    "linearsvc-hinge": LinearPeer("sklearn", "sklearn.svm", "float64", loss="hinge"),
    "cuml": Peer("cuml", "cuml.svm", "float32"),
    "thundersvm": Peer("thundersvm", "thundersvm", "float32", knows_gamma_scale=False),
    "numpy": Peer("numpy", "recipe", "float64", "the recipe", knows_gamma_scale=False),
    "cvxopt": Peer("cvxopt", "cvxopt_dual", "float64", "QP", knows_gamma_scale=False),
}
