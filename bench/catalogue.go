package main

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"slices"
)

//go:embed workloads.json
var builtInWorkloads []byte

// selectWorkloads returns those of the file, or of the built-in list, whose names
// match a pattern. With no patterns it returns the whole file, or the MNIST ones.
func selectWorkloads(file string, patterns []string) ([]workload, error) {
	all, err := parseWorkloads(builtInWorkloads, nil)
	if err != nil {
		return nil, err
	}
	otherwise := "mnist-*"
	if file != "" {
		data, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		if all, err = parseWorkloads(data, all); err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		otherwise = "*"
	}
	if len(patterns) == 0 {
		patterns = []string{otherwise}
	}
	chosen := map[string]bool{}
	for _, pattern := range patterns {
		found := false
		for _, w := range all {
			// A malformed pattern matches nothing, which is reported below.
			if matches, _ := path.Match(pattern, w.Name); matches || pattern == "*" {
				chosen[w.Name], found = true, true
			}
		}
		if !found {
			return nil, fmt.Errorf("no workload is named %q", pattern)
		}
	}
	return slices.DeleteFunc(all, func(w workload) bool { return !chosen[w.Name] }), nil
}

// parseWorkloads reads a list. A workload may be like an earlier or a known one,
// and takes the answer of one that is the same job.
func parseWorkloads(data []byte, known []workload) ([]workload, error) {
	var all []workload
	if err := json.Unmarshal(data, &all); err != nil {
		return nil, err
	}
	for i := range all {
		w, others := &all[i], slices.Concat(all[:i], known)
		if slices.ContainsFunc(all[:i], named(w.Name)) {
			return nil, fmt.Errorf("two workloads are named %q", w.Name)
		}
		base := workload{Command: "fit"}
		if w.Like != "" {
			k := slices.IndexFunc(others, named(w.Like))
			if k < 0 {
				return nil, fmt.Errorf("%s is like %q, which is not an earlier or built-in workload", w.Name, w.Like)
			}
			base = others[k]
		}
		w.inherit(base)
		if k := slices.IndexFunc(others, w.sameJob); k >= 0 && w.Expect == nil {
			w.Expect = others[k].Expect
		}
	}
	return all, nil
}

func named(name string) func(workload) bool {
	return func(w workload) bool { return w.Name == name }
}
