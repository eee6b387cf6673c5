#!/usr/bin/env bash
# Usage: notices.sh [BUILD_FLAG...] PACKAGE...
#
# Prints the licence notices of Go and of every module that is compiled into the packages.
set -euo pipefail

# Usage: notices_of NAME FOLDER
notices_of() {
  local files file text
  mapfile -t files < <(find "$2" -type f -not -name '*.go' -not -path '*/testdata/*' -printf '%P\n' |
    grep -iE '(^|/|_)(licen[cs]e|copying|notice|patents)' | LC_ALL=C sort)
  if ((${#files[@]} == 0)); then
    echo "notices.sh: $1 has no licence file in $2" >&2
    return 1
  fi
  for file in "${files[@]}"; do
    # The odd old licence is in Latin-1.
    text=$(iconv -f UTF-8 -t UTF-8 "$2/$file" 2>/dev/null) || text=$(iconv -f LATIN1 -t UTF-8 "$2/$file")
    printf '==== %s: %s ====\n\n%s\n\n' "$1" "$file" "$text"
  done
}

modules=$(go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}}@{{.Version}} {{.Dir}}{{end}}{{end}}' "$@" | LC_ALL=C sort -u)
printf 'svmgpu includes the following software, under these terms.\n\n'
# Some distributions of Go move its own licence file, but leave the same text beside what it vendors.
notices_of "Go $(go env GOVERSION)" "$(go env GOROOT)/src/vendor"
while read -r module folder; do
  notices_of "$module" "$folder"
done <<<"$modules"
