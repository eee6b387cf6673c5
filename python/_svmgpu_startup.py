"""Patches scikit-learn as soon as it is imported, in a process that was started patched.

svmgpu.pth imports this module while Python starts. That is too early to import scikit-learn, which
many a process never needs.
"""

import importlib
import importlib.util
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any


class Finder:
    """Leaves the finding to the others, and adds one step to the loading of `sklearn`."""

    def __init__(self) -> None:
        self.searching = False

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if name != "sklearn" or self.searching:
            return None
        self.searching = True
        try:
            spec = importlib.util.find_spec(name)
        finally:
            self.searching = False
        if spec is None:
            return None
        loader: Any = spec.loader
        execute = loader.exec_module

        def execute_and_patch(module: ModuleType) -> None:
            execute(module)
            importlib.import_module("svmgpu")  # It patches when its own import ends.

        loader.exec_module = execute_and_patch
        return spec


sys.meta_path.insert(0, Finder())
