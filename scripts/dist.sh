#!/usr/bin/env bash
# Usage: dist.sh OUTDIR TARGET...
#
# Adds an archive for each target to OUTDIR, and lists all of its archives in SHA256SUMS.
# A target is GOOS/GOARCH, or "cuda" for this machine's platform with both backends.
set -euo pipefail

mkdir -p "$1"
out=$(realpath "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Go stamps the version from git: the tag, or else the commit's time and hash.
build() { go build -buildvcs=true -trimpath -ldflags "-s -w" "$@" ./cmd/svmgpu; }

CGO_ENABLED=0 build -o "$work/svmgpu"
version=$(go version -m "$work/svmgpu" | awk '$1 == "mod" { print $3 }')
mkdir -p "$work/common/completion"
for shell in bash zsh fish; do
  "$work/svmgpu" completion "$shell" >"$work/common/completion/svmgpu.$shell"
done
git ls-files -z README.md CHANGELOG.md docs | tar -c --null -T - | tar -x -C "$work/common"

for target in "${@:2}"; do
  platform=$target suffix='' tags=''
  if [[ $target == cuda ]]; then platform=$(go env GOOS)/$(go env GOARCH) suffix=-cuda tags=cuda; fi
  name=svmgpu-$version-${platform/\//-}$suffix
  cp -r "$work/common" "$work/$name"
  GOOS=${platform%/*} GOARCH=${platform#*/} build -tags "$tags" -o "$work/$name/"
  GOOS=${platform%/*} GOARCH=${platform#*/} scripts/notices.sh -tags "$tags" ./cmd/svmgpu >"$work/$name/THIRD_PARTY_NOTICES.txt"
  if [[ $platform == windows/* ]]; then
    (cd "$work" && zip -qr - "$name") >"$out/$name.zip"
  else
    tar -czf "$out/$name.tar.gz" --owner 0 --group 0 -C "$work" "$name"
  fi
  echo "$name"
done

cd "$out"
shopt -s nullglob
sha256sum svmgpu-*.tar.gz svmgpu-*.zip >SHA256SUMS
