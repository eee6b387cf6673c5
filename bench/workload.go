package main

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"path"
	"slices"
	"strings"
)

//go:embed workloads.json
var builtInWorkloads []byte

// workload is one training job. In JSON it is one flat object, whose keys other
// than name, train, test and expect are the flags.
type workload struct {
	Name   string  `json:"name"`
	Train  string  `json:"train"`
	Test   string  `json:"test"`
	Expect *answer `json:"expect"`
	// flags are those of svmgpu fit, without their dashes.
	flags map[string]string
}

// answer is what scikit-learn reaches in float64.
type answer struct {
	Accuracy  float64 `json:"accuracy"`
	Objective float64 `json:"objective"`
}

// mismatch says how m differs from the answer, or is empty.
func (a *answer) mismatch(m *measurement) string {
	// The first allows 0.02 points, and the rounding of the answer to 0.01.
	const accuracySlack, objectiveSlack = 0.00025, 1e-4
	var faults []string
	if m.Accuracy == nil || math.Abs(*m.Accuracy-a.Accuracy) > accuracySlack {
		faults = append(faults, fmt.Sprintf("accuracy should be %.2f%%", 100*a.Accuracy))
	}
	if m.Objective == nil || math.Abs(*m.Objective-a.Objective) > objectiveSlack*math.Abs(a.Objective) {
		faults = append(faults, fmt.Sprintf("objective should be %.2f", a.Objective))
	}
	return strings.Join(faults, ", ")
}

func (w *workload) UnmarshalJSON(data []byte) error {
	type fields workload
	if err := json.Unmarshal(data, (*fields)(w)); err != nil {
		return err
	}
	if w.Name == "" || w.Train == "" || w.Test == "" {
		return errors.New("every workload needs a name, a train file and a test file")
	}
	var keys map[string]any
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := decoder.Decode(&keys); err != nil {
		return err
	}
	w.flags = map[string]string{}
	for key, value := range keys {
		if !slices.Contains([]string{"name", "train", "test", "expect"}, key) {
			w.flags[key] = fmt.Sprint(value)
		}
	}
	return nil
}

func (w workload) sameJob(other workload) bool {
	return w.Train == other.Train && w.Test == other.Test && maps.Equal(w.flags, other.flags)
}

// selectWorkloads returns those of the file, or of the built-in list, whose names
// match a pattern. With no patterns it returns the whole file, or the MNIST ones.
func selectWorkloads(file string, patterns []string) ([]workload, error) {
	var all []workload
	err := json.Unmarshal(builtInWorkloads, &all)
	if err == nil && file != "" {
		all, err = readWorkloads(file, all)
	}
	if err != nil {
		return nil, err
	}
	if len(patterns) == 0 {
		if file != "" {
			return all, nil
		}
		patterns = []string{"mnist-*"}
	}
	chosen := map[string]bool{}
	for _, pattern := range patterns {
		found := false
		for _, w := range all {
			// A malformed pattern matches nothing, which is reported below.
			if matches, _ := path.Match(pattern, w.Name); matches {
				chosen[w.Name], found = true, true
			}
		}
		if !found {
			return nil, fmt.Errorf("no workload is named %q", pattern)
		}
	}
	return slices.DeleteFunc(all, func(w workload) bool { return !chosen[w.Name] }), nil
}

// readWorkloads reads a file, and lends its workloads the answers of known ones
// that are the same job.
func readWorkloads(file string, known []workload) ([]workload, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	var all []workload
	if err := json.Unmarshal(data, &all); err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	for i, w := range all {
		if slices.ContainsFunc(all[:i], func(earlier workload) bool { return earlier.Name == w.Name }) {
			return nil, fmt.Errorf("%s: two workloads are named %q", file, w.Name)
		}
		if k := slices.IndexFunc(known, w.sameJob); k >= 0 && w.Expect == nil {
			all[i].Expect = known[k].Expect
		}
	}
	return all, nil
}
