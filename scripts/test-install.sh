#!/usr/bin/env bash
# Usage: test-install.sh DIST_DIR MNIST_DIR PYTHON
#
# Installs svmgpu outside the checkout, from each archive for this platform and with go install
# and pip from the last commit's git URL. Each copy must know its version, and train MNIST.
set -euo pipefail

dist=$(realpath "$1")
mnist=$(realpath "$2")
python=$(command -v "$3")
checkout=$PWD
commit=$(git rev-parse HEAD)
module=$(go list -m)
downloads=$(go env GOMODCACHE)/cache/download
go mod download
home=$(mktemp -d)
trap 'rm -rf "$home"' EXIT

# Usage: try SVMGPU
try() {
  "$1" --version | grep ' v[0-9]'
  "$1" fit -c 10 --model mnist.model "$mnist/train-images-idx3-ubyte.gz" >/dev/null
  "$1" predict --model mnist.model --output labels.txt "$mnist/t10k-images-idx3-ubyte.gz" |
    grep -E '^Accuracy +98\.3[5-9]%'
}

(cd "$dist" && sha256sum --check --quiet SHA256SUMS)
cd "$home"
for archive in "$dist"/svmgpu-*-"$(go env GOOS)-$(go env GOARCH)"*.tar.gz; do
  name=$(basename "$archive" .tar.gz)
  echo "== $name"
  tar -xzf "$archive"
  bash -c 'source "$1" && complete -p svmgpu' - "$name/completion/svmgpu.bash"
  grep -q gonum "$name/THIRD_PARTY_NOTICES.txt"
  try "$name/svmgpu"
done

# The module cache is a new one, which the usual one serves as a proxy. So this needs no network.
echo "== go install"
GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0="url.file://$checkout.insteadOf" GIT_CONFIG_VALUE_0="https://$module" \
  GIT_ALLOW_PROTOCOL=file GOPRIVATE=$module GOPROXY=file://$downloads GOSUMDB=off \
  GOMODCACHE=$home/modules GOBIN=$home/bin CGO_ENABLED=0 \
  go install -modcacherw -trimpath "$module/cmd/svmgpu@$commit"
try bin/svmgpu

echo "== pip install, with no cuda.h"
"$python" -m venv --system-site-packages --without-pip venv
CUDA_HOME=$home MAKEFLAGS='' venv/bin/python -m pip install --quiet --no-index --no-build-isolation "git+file://$checkout@$commit"
venv/bin/python -c 'import svmgpu; assert svmgpu.SVC().fit([[0], [1]], [0, 1]).predict([[2]]) == 1'
venv/bin/svmgpu --version | grep -F '(cpu)'
try venv/bin/svmgpu
