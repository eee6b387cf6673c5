#!/bin/sh
# Lists the packages whose tests can reach a GPU through package gpu.
set -eu

gpu=$(go list -tags cuda ./gpu)
go list -tags cuda -test -f '{{.ImportPath}} {{join .Deps " "}} ' ./... |
  grep -F " $gpu " | sed -n 's/^\([^ ]*\)\.test .*/\1/p'
