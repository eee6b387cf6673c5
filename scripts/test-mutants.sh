#!/usr/bin/env bash
# Usage: test-mutants.sh GPU_TEST_BINARY
#
# Plants one bug at a time in a copy of the kernels, and requires the conformance suite to fail.
set -euo pipefail

suite=$1
mutant=build/mutant

# Usage: conforms EMULATOR_DIR
conforms() {
  LD_LIBRARY_PATH=$1 "$suite" -test.short -test.failfast -test.run TestConformance >"$mutant/log" 2>&1
}

fail() {
  echo "test-mutants: $1" >&2
  exit 1
}

# Usage: catch NAME FILE SED_SCRIPT PATTERN_IN_THE_FAILURE
catch() {
  rm -rf "$mutant/cuda"
  cp -r cuda "$mutant/cuda"
  sed -i "$3" "$mutant/cuda/$2"
  if cmp -s "cuda/$2" "$mutant/cuda/$2"; then fail "$1: the patch no longer applies to cuda/$2"; fi
  "${MAKE:-make}" "$mutant/libcuda.so.1"
  if conforms "$mutant"; then fail "the suite passed with $1"; fi
  grep -m 1 -e "$4" "$mutant/log" || fail "$1 failed for another reason; see $mutant/log"
  echo "caught $1"
}

mkdir -p "$mutant"
conforms build/emulator || fail "the suite fails without a planted bug; see $mutant/log"

catch "a removed barrier" tile.cuh \
  '/__syncthreads();.*the stages are read/d' '--- FAIL: TestConformance'
catch "an out-of-range store" products.cuh \
  's/if (r >= a_count || c >= b_count) continue;/if (c >= b_count) continue;/' 'out-of-range'
catch "a team's unchecked move" lead.cuh \
  's/ && slope + curvature \/ 2 < 0//' 'raised the objective'
