#!/usr/bin/env bash
# Usage: run.sh OUTDIR [STEP...]
#
# Checks and measures svmgpu on this machine's GPU, and saves each step's result in OUTDIR.
#
# Default steps: devices conformance headline teams rows benchmark linear python search sanitizer
# On request:    cpu peers covtype million eight_million
# TIME_FACTOR=N multiplies every time limit, and PYTHON names a Python with the peers and PyTorch.
# WORKLOADS and PEERS are lists for bench's --only and --peers, and DATA is a folder of more data.
#
# shellcheck disable=SC2329 # Steps are called by name.
set -uo pipefail

readonly skipped=77 # a step's status when this machine cannot run it

readonly factor=${TIME_FACTOR:-1} python=${PYTHON:-python3}
readonly workloads=${WORKLOADS:-mnist-*,feature-*}
deadline=$((86400 * factor)) # for all the steps together, in seconds from the start

# Usage: limit SECONDS COMMAND...
limit() {
  local seconds=$(($1 * factor)) left=$((deadline - SECONDS))
  ((left > 0)) || return 124
  timeout --kill-after 2 $((seconds < left ? seconds : left)) "${@:2}"
}

step_devices() {
  cat "$bundle/commit"
  limit 5 nvidia-smi
  limit 10 "$svmgpu" devices
}

step_conformance() {
  limit 40 "$scratch/gpu.test" -test.v | grep -v '^=== '
}

# Usage: bench SECONDS RESULT_NAME FLAG...
bench() {
  limit "$1" "$scratch/bench" --svmgpu "$svmgpu" --data "$bundle/data" --data "${DATA:-.}" \
    --stages --json "$out/$2.json" "${@:3}"
}

# Usage: on_gpu SECONDS RESULT_NAME FLAG...
on_gpu() { bench "$@" --backends cuda --peers none; }

step_headline() { on_gpu 20 headline --only mnist-rbf --repeat 5; }

step_benchmark() { on_gpu 90 benchmark --only "$workloads"; }

step_linear() { on_gpu 60 linear --only '*-linear'; }

step_python() {
  if ! limit 30 "$python" -c 'import sklearn, torch'; then
    echo "$python needs scikit-learn and PyTorch"
    return "$skipped"
  fi
  limit 20 "$python" -m pip install --quiet --no-index --no-deps --target "$scratch/site" "$bundle"/svmgpu-*.whl &&
    PYTHONPATH=$scratch/site limit 60 "$python" "$bundle/check_python_gpu.py"
}

step_search() { on_gpu 30 search --only search-500; }

step_cpu() { bench 600 cpu --only "$workloads" --backends cpu --peers none; }

step_covtype() { on_gpu 120 covtype --only 'covtype-*'; }

step_rows() {
  limit 15 "$scratch/gpu.test" -test.run '^$' -test.bench KernelRows -test.benchtime 20x || return
  if limit 10 "$python" -c 'import cupy' 2>/dev/null; then
    limit 20 "$python" "$bundle/cublas_rows.py"
  else
    echo "no cuBLAS baseline: $python cannot import CuPy"
  fi
}

step_teams() { limit 15 "$scratch/gpu.test" -test.run '^$' -test.bench Teams -test.benchtime 2x; }

step_peers() {
  bench 7200 peers --only "$workloads" --python "$python" \
    --peers "${PEERS:-sklearn,intelex,cuml,thundersvm,numpy}"
}

# Usage: grown SECONDS RESULT_NAME ROWS [MORE_WORKLOADS]
grown() {
  local train
  train=$("$scratch/bench" grow --rows "$3" --data "$bundle/data" --output "$scratch") || return
  echo "[{\"name\": \"$2\", \"like\": \"mnist-rbf\", \"train\": \"$train\"} ${4:-}]" >"$scratch/grown.json"
  on_gpu "$1" "$2" --workloads "$scratch/grown.json"
}

step_million() {
  grown 300 million 1000000 ', {"name": "million-3v8", "like": "million", "classes": "3,8"}'
}

step_eight_million() { grown 500 eight-million 8100000; }

# Usage: sanitize TOOL TEST_PATTERN
sanitize() {
  local report status
  report=$(limit 100 compute-sanitizer --tool "$1" --error-exitcode 1 --print-limit 20 \
    "$scratch/gpu.test" -test.short -test.run "$2" 2>&1)
  status=$?
  printf '== %s %s\n%s\n' "$1" "$2" "$report" >>"$out/sanitizer.txt"
  echo "$1 $2: ${report##*$'\n'} (at $SECONDS s)"
  return "$status"
}

# racecheck is slow at barriers, so it leaves out whole solves, and takes the variants side by side.
# Their sums and rounds, and their teams' rounds, launch every kernel.
step_sanitizer() {
  local variant check checks=() failed=0
  local PATH=$PATH:${CUDA_HOME:-/usr/local/cuda}/bin
  if ! command -v compute-sanitizer; then
    echo "compute-sanitizer is not installed"
    return "$skipped"
  fi
  : >"$out/sanitizer.txt"
  sanitize memcheck TestConformance || failed=$?
  if grep -q 'Device not supported' "$out/sanitizer.txt"; then
    echo "compute-sanitizer refuses this device"
    return "$skipped"
  fi
  for variant in $("$scratch/gpu.test" -test.v -test.run 'TestConformance/(float|tensor)/none' |
    sed -n 's|^=== RUN *TestConformance/||p'); do
    sanitize racecheck "TestConformance/^$variant\$/(sums|rounds|teams)/rounds" &
    checks+=($!)
  done
  for check in "${checks[@]}"; do wait "$check" || failed=$?; done
  ((${#checks[@]} > 0)) && return "$failed"
}

usage() {
  sed -n '2,9s/^# \?//p' "$0" >&2
  exit 2
}

(($# > 0)) || usage
out=$1
shift
if (($# == 0)); then
  set -- devices conformance headline teams rows benchmark linear python search sanitizer
  deadline=$((295 * factor))
fi
for step; do declare -F "step_$step" >/dev/null || usage; done
bundle=$(dirname "$(realpath "$0")")
mkdir -p "$out" && scratch=$(mktemp -d) || exit
trap 'rm -rf "$scratch"' EXIT
for program in bench gpu.test; do
  gzip -dc "$bundle/$program.gz" >"$scratch/$program" && chmod +x "$scratch/$program" || exit
done
"$python" -m zipfile --extract "$bundle"/svmgpu-*.whl "$scratch/wheel" || exit
svmgpu=$(echo "$scratch"/wheel/svmgpu-*.data/scripts/svmgpu)
chmod +x "$svmgpu" || exit

status=0
for step; do
  start=$SECONDS
  {
    echo "== $step"
    "step_$step"
  } 2>&1 | tee -a "$out/log.txt"
  case $? in
    0) result=passed ;;
    "$skipped") result=skipped ;;
    124 | 137) result="timed out" status=1 ;;
    *) result=failed status=1 ;;
  esac
  echo "$step: $result after $((SECONDS - start)) s" | tee -a "$out/summary.txt"
done
exit "$status"
