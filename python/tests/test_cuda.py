"""The CUDA backend runs from Python, on the emulator that `make test-python` names."""

import os
from pathlib import Path

import pytest

import svmgpu

CHECK = Path(__file__).parents[2] / "scripts" / "check_python_gpu.py"


@pytest.mark.skipif("SVMGPU_TEST_EMULATOR" not in os.environ, reason="needs the emulator")
def test_on_the_emulator(run):
    printed = run("python", CHECK, "--alone", LD_LIBRARY_PATH=os.environ["SVMGPU_TEST_EMULATOR"])
    assert "emulated" in printed


def test_without_a_gpu():
    if len(svmgpu.devices()) > 1:
        pytest.skip("there is a GPU")
    with pytest.raises(RuntimeError, match="cannot use backend=cuda"):
        svmgpu.SVC(backend="cuda").fit([[0], [1]], [0, 1])
