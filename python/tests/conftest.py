import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from sklearn.datasets import load_diabetes, load_iris, make_classification

import svmgpu


@pytest.fixture
def iris():
    return load_iris(return_X_y=True)


@pytest.fixture
def diabetes():
    X, y = load_diabetes(return_X_y=True)
    return 10 * X, (y - y.mean()) / y.std()


@pytest.fixture
def blobs():
    """Three unequal classes, with enough rows to take the engine's faster arithmetic."""
    return make_classification(
        900, 8, n_informative=5, n_classes=3, weights=[0.5, 0.3, 0.2], random_state=0
    )


@pytest.fixture
def patched():
    svmgpu.patch_sklearn()
    yield
    svmgpu.unpatch_sklearn()


@pytest.fixture
def run(tmp_path):
    """Runs a program of this environment in an empty folder, and returns what it prints."""

    def run(program, *arguments, **environment):
        done = subprocess.run(
            [Path(sys.executable).with_name(program), *arguments],
            cwd=tmp_path,
            env=os.environ | environment,
            capture_output=True,
            text=True,
            timeout=300,
            check=False,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


@pytest.fixture
def run_script(run, tmp_path):
    def run_script(text, *options, **environment):
        (tmp_path / "script.py").write_text(textwrap.dedent(text))
        return run("python", *options, "script.py", **environment)

    return run_script
