"""scikit-learn's support vector machines, solved by svmgpu on the CPU or a GPU.

The estimators take scikit-learn's parameters, and two more:

backend
    "auto" uses a GPU for a job that repays it, and "cpu" and "cuda" leave no choice. After a
    fit, `backend_` tells which ran.
n_jobs
    The number of threads. None is every core, or a worker's share of them under joblib or Dask.
"""

import os
from importlib.metadata import version

from . import _patch
from ._devices import Device, devices
from ._file import load
from ._linear import LinearSVC, LinearSVR
from ._patch import patch_sklearn, unpatch_sklearn
from ._search import GridSearchCV
from ._svm import SVC, SVR, NuSVC, NuSVR, OneClassSVM

__all__ = [
    "SVC",
    "SVR",
    "Device",
    "GridSearchCV",
    "LinearSVC",
    "LinearSVR",
    "NuSVC",
    "NuSVR",
    "OneClassSVM",
    "devices",
    "load",
    "patch_sklearn",
    "unpatch_sklearn",
]
__version__ = version("svmgpu")

if os.environ.get(_patch.VARIABLE) == "1":
    patch_sklearn()
