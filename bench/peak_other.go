//go:build !unix

package main

import "os"

// peakMemory is unknown where there is no rusage.
func peakMemory(*os.ProcessState) int64 { return 0 }
