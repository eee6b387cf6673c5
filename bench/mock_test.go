package main

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

// mockVariable makes the test binary stand in for svmgpu and for Python. Its value
// is the name of the mock's GPU, or "none".
const mockVariable = "BENCH_TEST_MOCK"

const mockAllocation = 256 << 20

func TestMain(m *testing.M) {
	if gpu := os.Getenv(mockVariable); gpu != "" {
		os.Exit(mock(os.Args[1:], gpu))
	}
	os.Exit(m.Run())
}

// useMock returns the path at which the mock runs.
func useMock(t *testing.T, gpu string) string {
	t.Helper()
	t.Setenv(mockVariable, gpu)
	t.Setenv("GORACE", "atexit_sleep_ms=0")
	self, err := os.Executable()
	check(t, err)
	return self
}

func mock(args []string, gpu string) (status int) {
	type object = map[string]any
	has := func(arg string) bool { return slices.Contains(args, arg) }
	fit := object{
		"rows": 1000, "features": 500, "kernel_values": 4e6, "fit_seconds": 2, "predict_seconds": 0.25,
		"test_accuracy": 0.9, "support_vectors": 1234, "objective": -100, "gap": 0.0005, "arithmetic": strings.Join(args[:len(args)-2], " "),
		"stages": []object{{"name": "pack", "seconds": 0.125}},
	}
	var output any = fit
	switch {
	case has("devices") && gpu == "none":
		output = object{"devices": []object{{"backend": "cpu", "device": "abacus"}}, "cuda_unavailable": "no driver"}
	case has("devices"):
		output = object{"devices": []object{{"backend": "cpu", "device": "abacus"}, {"backend": "cuda", "device": gpu}}}
	case has("--peer=intelex") && gpu == "none":
		fmt.Fprintln(os.Stderr, "Traceback\nNo module named 'sklearnex'")
		return 1
	case has("describe"):
		output = "version 1"
	case has("predict"):
		output = object{"accuracy": 0.95, "log_loss": 0.0625}
	case has("--type=one-class"):
		fmt.Fprintln(os.Stderr, "no such type")
		return wrongCall
	case has("--kernel=crash"):
		panic("out of range")
	case has("--kernel=greedy"):
		fit["gap"] = len(slices.Repeat([]byte{1}, mockAllocation))
	case has("--peer=sklearn"):
		fit["fit_seconds"], fit["predict_seconds"] = 64, 1
	case has("--peer=intelex"):
		fit["fit_seconds"], fit["predict_seconds"] = 16, 2
	case has("--backend=cuda"):
		fit["device"] = gpu
	case has("--solver=pgd"):
		fit["fit_seconds"] = 6
	case has("--C=8"):
		fit["fit_seconds"] = 8
	}
	if has("tune") {
		fit["tune_seconds"], fit["points"] = 4, []object{{"C": 1, "score": 0.5}, {"C": 2, "score": 0.75}}
		if has("--peer=sklearn") {
			fit["tune_seconds"], fit["points"] = 80, []object{{"C": 2, "score": 0.74}, {"C": 1, "score": 0.5}}
		}
	}
	predictions := "+1\n2\n3\n5\n"
	if has("--peer=sklearn") {
		predictions = "1\n2\n3\n4\n"
	}
	for _, arg := range args {
		if path, ok := strings.CutPrefix(arg, "--output="); ok && os.WriteFile(path, []byte(predictions), 0o600) != nil {
			return 1
		}
	}
	if json.NewEncoder(os.Stdout).Encode(output) != nil {
		return 1
	}
	return 0
}
