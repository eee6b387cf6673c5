#!/usr/bin/env bash
# Usage: test-import.sh CUDA_INCLUDE_DIR EMULATOR_DIR
#
# Builds a program in another module: without cgo, and then with the flags that docs/building.md
# gives importers, linked in the way least kind to a missing driver. It must train without one, and
# on the emulator.
set -euo pipefail

headers=$1
emulator=$(realpath "$2")
checkout=$PWD
module=$(go list -m)
importer=$(mktemp -d)
trap 'rm -rf "$importer"' EXIT

cp scripts/testdata/importer.go go.sum "$importer"
cd "$importer"
go mod init example.com/importer
go mod edit -require "$module@v0.0.0" -replace "$module=$checkout"

CGO_ENABLED=0 go run -mod mod . | grep "^cpu converged: true"

driver=$(go list -mod mod -m -f '{{.Dir}}' "$module")/internal/driver
CGO_ENABLED=1 CGO_CFLAGS="-O2 -I$driver -I$headers" CGO_LDFLAGS="-L$driver" \
  go build -mod mod -tags cuda -buildmode pie -ldflags -bindnow

# An empty file hides any driver that this machine has.
touch libcuda.so.1
LD_LIBRARY_PATH=$importer ./importer | grep "^no NVIDIA driver"
LD_LIBRARY_PATH=$emulator ./importer | grep "^cuda converged: true"
