#!/usr/bin/env bash
# Usage: gpu-bundle.sh BUNDLE_DIR MNIST_DIR WHEEL
#
# Builds a folder that checks and measures the CUDA backend on a machine with no Go and no network.
set -euo pipefail

bundle=$1
limit_mib=50
flags=(-trimpath -ldflags "-s -w")

rm -rf "$bundle"
mkdir -p "$bundle/data"
cp -r "$2" "$bundle/data/mnist"
cp scripts/bundle-run.sh "$bundle/run.sh"
cp scripts/cublas_rows.py scripts/check_python_gpu.py "$3" "$bundle" # The wheel has the command too.
git describe --always --dirty >"$bundle/commit"
go test -c "${flags[@]}" -tags cuda -o "$bundle/gpu.test" ./gpu
CGO_ENABLED=0 go build "${flags[@]}" -o "$bundle/bench" ./bench
gzip -9 "$bundle/bench" "$bundle/gpu.test" # to stay under the limit; run.sh unpacks them

size_mib=$(du -sm --apparent-size "$bundle" | cut -f 1)
echo "$bundle: $size_mib MiB"
if ((size_mib >= limit_mib)); then
  echo "gpu-bundle: the limit is $limit_mib MiB" >&2
  exit 1
fi
