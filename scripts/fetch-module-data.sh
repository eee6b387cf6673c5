#!/bin/sh
# Usage: fetch-module-data.sh MODULE@VERSION DIR
#
# Copies the data folder of a Go module to DIR.
set -eu

# Outside any module, the download leaves go.sum alone.
if ! report=$(cd / && go mod download -json "$1"); then
  echo "$report" >&2
  exit 1
fi
source=$(echo "$report" | sed -n 's/.*"Dir": "\(.*\)",/\1/p')

rm -rf "$2.part"
mkdir -p "$2.part"
cp "$source"/data/* "$2.part"
chmod u+w "$2.part"/*
mv "$2.part" "$2"
