#!/usr/bin/env bash
# Usage: test-python.sh PYTHON WHEEL EMULATOR_DIR [PYTEST_FLAG...]
#
# Installs the wheel outside the checkout, beside PYTHON's packages, and tests it there.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

"$1" -m venv --system-site-packages --without-pip "$work"
"$work/bin/python" -m pip install --quiet --no-index --force-reinstall --no-deps "$2"
SVMGPU_TEST_EMULATOR=$(realpath "$3") "$work/bin/python" -m pytest "${@:4}"
