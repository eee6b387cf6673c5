package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestDefaultWorkloadsAreMNISTWithAnswers(t *testing.T) {
	workloads, err := selectWorkloads("", nil)
	check(t, err)
	if len(workloads) == 0 {
		t.Fatal("no workloads")
	}
	for _, w := range workloads {
		if !strings.HasPrefix(w.Train, "mnist/") || w.Expect == nil {
			t.Errorf("%s trains on %s and expects %v", w.Name, w.Train, w.Expect)
		}
	}
}

func TestAnswersAreLentOnlyToTheSameJob(t *testing.T) {
	const job = `"train": "svmguide1", "test": "svmguide1.t", "scale": "standard", "kernel": "rbf"`
	file := filepath.Join(t.TempDir(), "workloads.json")
	check(t, os.WriteFile(file, []byte(`[{"name": "mine", "C": 2, `+job+`}, {"name": "svmguide1", "C": 3, `+job+`}]`), 0o600))
	workloads, err := selectWorkloads(file, nil)
	check(t, err)
	if workloads[0].Expect == nil || workloads[1].Expect != nil {
		t.Errorf("answers %v and %v, want only the first", workloads[0].Expect, workloads[1].Expect)
	}
}
