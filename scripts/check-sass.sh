#!/bin/sh
# Usage: check-sass.sh FATBIN
#
# Counts each kernel's tensor-core instructions in the sm_90 machine code, and its loads and stores
# of local memory, where registers spill. Fails if either kind of product is absent, or on a spill.
set -eu

cuobjdump -sass -arch sm_90 "$1" | awk '
  /Function : /      { kernel = kernels[++count] = $3 }
  /[ \t]IMMA\./      { imma[kernel]++; any_imma = 1 }
  /[ \t]HMMA\./      { hmma[kernel]++; any_hmma = 1 }
  /[ \t](LDL|STL)[. ]/ { local[kernel]++ }
  function fail(why) { print "check-sass: " why; failed = 1 }
  END {
    printf "%-20s %6s %6s %6s\n", "kernel", "IMMA", "HMMA", "local"
    for (i = 1; i <= count; i++) {
      k = kernels[i]
      printf "%-20s %6d %6d %6d\n", k, imma[k], hmma[k], local[k]
    }
    for (k in local) if (local[k]) fail(k " spills registers")
    if (!any_imma) fail("no IMMA instruction")
    if (!any_hmma) fail("no HMMA instruction")
    exit failed
  }'
