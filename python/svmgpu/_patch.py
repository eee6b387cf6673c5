"""Puts this package's classes in the place of scikit-learn's."""

import os
import sys
from typing import Any

import sklearn.model_selection
import sklearn.svm

# Worker processes inherit this variable, and svmgpu.pth then patches them too.
VARIABLE = "SVMGPU_PATCH"

# Only the public names are replaced. Pickles of scikit-learn's own estimators name its private
# modules, and so keep their meaning.
PLACES = {
    sklearn.svm: ["SVC", "NuSVC", "SVR", "NuSVR", "OneClassSVM", "LinearSVC", "LinearSVR"],
    sklearn.model_selection: ["GridSearchCV"],
}

replaced: dict[tuple[Any, str], type] = {}


def patch_sklearn() -> None:
    """Makes `sklearn.svm`'s estimators and `sklearn.model_selection.GridSearchCV` this package's.

    It applies to names that are imported afterwards, here and in the processes that this one
    starts. A fit that the engine does not implement then runs in scikit-learn, and is logged.
    """
    for module, names in PLACES.items():
        for name in names:
            replaced.setdefault((module, name), getattr(module, name))
            setattr(module, name, getattr(sys.modules["svmgpu"], name))
    os.environ[VARIABLE] = "1"


def unpatch_sklearn() -> None:
    """Undoes `patch_sklearn`."""
    while replaced:
        (module, name), original = replaced.popitem()
        setattr(module, name, original)
    os.environ.pop(VARIABLE, None)


def is_patched() -> bool:
    return bool(replaced)
