"""usage: python -m svmgpu SCRIPT [ARGUMENT...]
       python -m svmgpu -m MODULE [ARGUMENT...]

Runs a program with scikit-learn's SVMs and GridSearchCV replaced by svmgpu's."""

import runpy
import sys
from pathlib import Path

from ._patch import patch_sklearn


def main() -> None:
    patch_sklearn()
    match sys.argv[1:]:
        case ["-h" | "--help"]:
            print(__doc__)
        case ["-m", module, *arguments]:
            sys.argv = [module, *arguments]
            runpy.run_module(module, run_name="__main__", alter_sys=True)
        case [script, *arguments] if not script.startswith("-"):
            if not Path(script).exists():
                sys.exit(f"svmgpu: there is no file {script!r}")
            sys.argv = [script, *arguments]
            if (
                not sys.flags.safe_path
            ):  # Python has put the current folder where the script's goes.
                sys.path[0] = str(Path(script).resolve().parent)
            runpy.run_path(script, run_name="__main__")
        case _:
            sys.exit(__doc__)


if __name__ == "__main__":
    main()
