//go:build cuda && linux

package driver_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"gorgonia.org/cu"

	"github.com/svmgpu/svmgpu/internal/driver"
)

// A process starts the driver once, so each case runs the test binary again with this set.
const childVariable = "SVMGPU_DRIVER_TEST_CHILD"

func TestMain(m *testing.M) {
	if os.Getenv(childVariable) != "" {
		fmt.Print(driver.Start(), "; version ", cu.Version())
		return
	}
	m.Run()
}

func TestCallsFailBeforeStart(t *testing.T) {
	if _, err := cu.NumDevices(); !errors.Is(err, cu.NotInitialized) {
		t.Errorf("NumDevices: got %v, want NotInitialized", err)
	}
	if _, err := driver.AllocPinned(1); !errors.Is(err, cu.NotInitialized) {
		t.Errorf("AllocPinned: got %v, want NotInitialized", err)
	}
}

func TestStartNamesTheCause(t *testing.T) {
	for _, c := range []struct {
		name    string
		compile string // testdata/driver.c's flags
		want    string // how the child's output begins
	}{
		{"working", "-shared -DVERSION=13000 -DSTATUS=0", "<nil>; version 13000"},
		{"unloadable", "-c -DVERSION=13000 -DSTATUS=0", "no NVIDIA driver: "},
		{"stub", "-shared -DVERSION=0 -DSTATUS=34", "no NVIDIA driver: libcuda.so.1 is the CUDA toolkit's stub"},
		{"old", "-shared -DVERSION=11080 -DSTATUS=0", "the NVIDIA driver is too old: it supports CUDA 11.8"},
		{"no device", "-shared -DVERSION=12000 -DSTATUS=100", "no GPU"},
		{"mismatch", "-shared -DVERSION=12000 -DSTATUS=803", "the NVIDIA driver's library and kernel module"},
		{"other", "-shared -DVERSION=12000 -DSTATUS=2", "starting the NVIDIA driver: OutOfMemory"},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir := t.TempDir()
			flags := append(strings.Fields(c.compile), "-fPIC", "-o", filepath.Join(dir, "libcuda.so.1"), "testdata/driver.c")
			if out, err := exec.Command("cc", flags...).CombinedOutput(); err != nil {
				t.Fatalf("cc: %v\n%s", err, out)
			}
			child := exec.Command(os.Args[0])
			child.Env = append(os.Environ(), childVariable+"=1", "LD_LIBRARY_PATH="+dir, "LD_BIND_NOW=1")
			out, err := child.CombinedOutput()
			if err != nil || !strings.HasPrefix(string(out), c.want) {
				t.Errorf("got %q, %v; want %q", out, err, c.want)
			}
		})
	}
}
