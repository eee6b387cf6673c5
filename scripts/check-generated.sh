#!/usr/bin/env bash
# Regenerates the assembly, the kernel image and the module files in a copy of the working tree,
# and fails if any differs. The image matches only with the nvcc that .ci/run pins.
set -euo pipefail

copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
git ls-files -z --cached --others --exclude-standard | tar -c --null -T - | tar -x -C "$copy"

cd "$copy"
git init -q
git add .
"${MAKE:-make}" --always-make generate fatbin
git ls-files '*go.mod' | xargs dirname | xargs -I {} go -C {} mod tidy

stale=$(git ls-files --modified --others --exclude-standard)
if [[ $stale ]]; then
  printf 'out of date; run "make generate fatbin" and "go mod tidy":\n%s\n' "$stale" >&2
  exit 1
fi
