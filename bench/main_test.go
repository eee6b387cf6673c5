package main

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// bench runs the command, and returns its output with runs of spaces squeezed.
func bench(t *testing.T, args ...string) (string, error) {
	t.Helper()
	var stdout strings.Builder
	err := newApp(&stdout, io.Discard).RunContext(t.Context(), append([]string{"bench"}, args...))
	return strings.Join(strings.Fields(stdout.String()), " "), err
}

// benchMock runs workloads on the mock. Each is given by its keys but the files.
func benchMock(t *testing.T, gpu string, workloads []string, args ...string) (output string, saved report, err error) {
	t.Helper()
	self, dir := useMock(t, gpu), t.TempDir()
	list, results := filepath.Join(dir, "workloads.json"), filepath.Join(dir, "results.json")
	const files = `{"train": "rows", "test": "rows", `
	check(t, os.WriteFile(list, []byte("["+files+strings.Join(workloads, "},"+files)+"}]"), 0o600))
	check(t, os.WriteFile(filepath.Join(dir, "rows"), nil, 0o600))

	output, runErr := bench(t, append([]string{"--workloads", list, "--svmgpu", self, "--python", self, "--json", results}, args...)...)
	data, err := os.ReadFile(results)
	check(t, err)
	check(t, json.Unmarshal(data, &saved))
	return output, saved, runErr
}

func wantPhrases(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("no %q in: %s", phrase, text)
		}
	}
}

func TestRatiosAreToTheFastestPeer(t *testing.T) {
	output, _, err := benchMock(t, "Mock GPU", []string{`"name": "a", "C": 1000000, "gamma": "scale"`, `"name": "b", "C": 8`}, "--stages")
	check(t, err)
	wantPhrases(t, output,
		"| a | cpu | ok | 2.00 | 8.00 | 0.250 | 4.00 | 500 | 2.00 | 90.00% | 1,234 | -100.00 | 0.0005 |",
		"| a | sklearn | ok | 64.0 | 0.250 | 1.00 | 1.00 |",
		"| cpu | 2 | 4.00 | 4.00 | 0.250 | 4.00 |",
		"fit --json --backend=cuda --C=1000000 --gamma=scale", "pack 0.125", "cuda: Mock GPU")
}

func TestComparisons(t *testing.T) {
	output, _, err := benchMock(t, "Mock GPU", []string{
		`"name": "a", "gamma": 3`,
		`"name": "b", "like": "a", "C": 8, "probability": true`,
		`"name": "c", "command": "tune", "on": {"cuda": {"device-memory": "1GiB"}}`,
	}, "--peers", "sklearn", "--stages")
	check(t, err)
	wantPhrases(t, output,
		"| b | cpu | sklearn | 75.00% | - | - | 0.0625 | 4.00 × a |", "--C=8 --gamma=3",
		"| c | cpu | ok | 4.00 | 20.0 |", "| c | cpu | sklearn | 75.00% | - | 1.000% |",
		"tune --json --backend=cuda --device-memory=1GiB", "tune --json --backend=cpu --model")
}

func TestRegressionsDifferByAShareOfTheRange(t *testing.T) {
	peer := result{Measured: &measurement{MSE: new(1.0), predictions: []float64{2, 10, 6}}}
	if a := agree(&measurement{predictions: []float64{3, 10, 4}}, peer); a.SameLabels != nil || *a.WorstValue != 0.25 {
		t.Errorf("got %+v, want only a worst value of 2/8", a)
	}
}

func TestWhatIsUnavailableIsNoted(t *testing.T) {
	output, saved, err := benchMock(t, "none", []string{`"name": "a", "type": "one-class"`, `"name": "b"`}, "--repeat", "2")
	check(t, err)
	wantPhrases(t, output, "cuda: skipped: no driver", "intelex: skipped (--python): No module named 'sklearnex'",
		"a, cpu: refused: no such type", "| b | cpu | ok | 2.00 | 32.0 |")
	if len(saved.Results) != 3 {
		t.Errorf("saved %v, want a on cpu, and b on cpu and sklearn", saved.Results)
	}
}

func TestEmulatedTimesAreWithheld(t *testing.T) {
	output, saved, err := benchMock(t, "Emulated GPU", []string{`"name": "a"`}, "--backends", "cuda", "--stages")
	check(t, err)
	wantPhrases(t, output, "| a | cuda | ok | - | - | - | - | - | - | 90.00% |")
	if m := saved.Results[0].Measured; m.FitSeconds != 0 || m.PredictSeconds != 0 || m.Stages != nil {
		t.Errorf("saved the times %+v", m.times)
	}
}

func TestFaultsFailTheRunButDoNotStopIt(t *testing.T) {
	output, _, err := benchMock(t, "none", []string{
		`"name": "a", "kernel": "crash"`,
		`"name": "b", "expect": {"accuracy": 0.9003, "objective": -100.02}`,
		`"name": "c", "test": "absent"`,
		`"name": "d", "expect": {"accuracy": 0.9002, "objective": -100.009}`,
	}, "--peers", "none")
	if err == nil || !strings.HasPrefix(err.Error(), "3 of") {
		t.Errorf("error %v, want one that counts 3 faults", err)
	}
	wantPhrases(t, output, "a, cpu: FAILED: crashed out of range",
		"b, cpu: MISMATCH: accuracy should be 90.03%, objective should be -100.02", "c, cpu: FAILED: absent is not in", "| d | cpu | ok |")
}

func TestPeakMemoryIsEachChildsOwn(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no rusage")
	}
	_, saved, err := benchMock(t, "none", []string{`"name": "a", "kernel": "greedy"`, `"name": "b"`}, "--peers", "none")
	check(t, err)
	if greedy, modest := saved.Results[0].Measured.PeakBytes, saved.Results[1].Measured.PeakBytes; greedy < mockAllocation || modest >= mockAllocation {
		t.Errorf("peaks of %d and %d bytes, want them either side of %d", greedy, modest, mockAllocation)
	}
}

func TestWrongCalls(t *testing.T) {
	for args, phrase := range map[string]string{
		"--only mnist":                 `no workload is named "mnist"`,
		"--backends tpu":               "--backends",
		"--backends none --peers x":    "--peers",
		"--backends none --peers none": "no backend or peer",
		"--repeat 0":                   "--repeat",
		"mnist-rbf":                    "unexpected argument",
		"generate noise":               "no generated set",
		"published tables":             "smo, recipe",
		"grow":                         "--rows",
	} {
		if _, err := bench(t, strings.Fields(args)...); err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("bench %s: error %v, want one with %q", args, err, phrase)
		}
	}
}

func TestTypicalRunHasTheMedianTimes(t *testing.T) {
	run := func(fit, predict float64, peak int64) *measurement {
		return &measurement{times: times{FitSeconds: fit, PredictSeconds: predict}, PeakBytes: peak}
	}
	m := typical([]*measurement{run(90, 2, 7), run(1, 3, 5), run(2, 1, 5)})
	if m.FitSeconds != 2 || m.PredictSeconds != 2 || m.PeakBytes != 7 {
		t.Errorf("got %+v, want fit 2, predict 2 and peak 7", m)
	}
}
