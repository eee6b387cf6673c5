//go:build unix

package main

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"syscall"
)

// peakMemory returns the most resident memory that an ended child had, or 0.
//
// Linux starts a child's count at its parent's peak. So bench never loads data
// itself, and a count that is no more than its own says nothing of the child.
func peakMemory(child *os.ProcessState) int64 {
	usage, ok := child.SysUsage().(*syscall.Rusage)
	if !ok {
		return 0
	}
	peak := int64(usage.Maxrss) //nolint:unconvert // It is an int32 on some systems.
	if runtime.GOOS != "darwin" {
		peak <<= 10
	}
	if peak <= ownPeak() {
		return 0
	}
	return peak
}

// ownPeak is 0 outside Linux. getrusage would not do, since it counts in what this
// process inherited in turn, from go run for one.
func ownPeak() int64 {
	status, err := os.ReadFile("/proc/self/status")
	if err != nil {
		return 0
	}
	_, field, _ := strings.Cut(string(status), "VmHWM:")
	var kibibytes int64
	if _, err := fmt.Sscan(field, &kibibytes); err != nil {
		return 0
	}
	return kibibytes << 10
}
