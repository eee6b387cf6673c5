package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
)

// gaps are the tolerances at which the solvers are timed. The last is the default.
var gaps = []string{"0.1", "0.01", "0.001"}

// convergence compares SMO with default PGD, and draws each workload's two traces in a folder.
func (s *suite) convergence(ctx context.Context, patterns []string, folder string) (string, error) {
	workloads, err := s.locateBuiltIn(ctx, patterns...)
	if err != nil {
		return "", err
	}
	headings := []string{"Workload", "Engine", "Solver"}
	for _, gap := range gaps {
		headings = append(headings, "Gap "+gap+", s")
	}
	headings = append(headings, "× SMO's time", "Objective", "Test")
	var rows [][]string
	for _, w := range workloads {
		for _, e := range s.backends() {
			pair, err := s.race(ctx, e, w, filepath.Join(folder, w.Name+"-"+e.name+".png"))
			if rows = append(rows, pair...); err != nil {
				return table(headings, rows), fmt.Errorf("%s, %s: %w", w.Name, e.name, err)
			}
		}
	}
	return table(headings, rows), nil
}

// race returns a row for each solver. Tracing takes time, so it has a run of its own.
func (s *suite) race(ctx context.Context, e engine, w workload, picture string) (rows [][]string, err error) {
	var smo *measurement
	var traces []string
	w.flags, w.Expect = maps.Clone(w.flags), nil
	for _, solver := range []string{"smo", "pgd"} {
		row := []string{w.Name, e.name, solver}
		var r result
		for _, gap := range gaps {
			w.flags["solver"], w.flags["tol"] = solver, gap
			if s.measure(ctx, e, w, false, &r); r.Status != measured {
				return rows, errors.New(r.Detail)
			}
			row = append(row, figure(r.Measured.FitSeconds))
		}
		m := r.Measured
		if smo == nil {
			smo = m
		}
		fmt.Fprintf(s.progress, "%s, %s: %s in %s s\n", w.Name, e.name, solver, figure(m.FitSeconds))
		rows = append(rows, append(row, figure(ratio(m.FitSeconds, smo.FitSeconds)), optional("%.2f", m.Objective), score(m)))

		trace := filepath.Join(s.scratch, solver+".csv")
		if _, err := e.train(ctx, w, flags{"trace": trace}); err != nil {
			return rows, err
		}
		traces = append(traces, trace)
	}
	if isEmulated(smo.Device) {
		return rows, nil // The picture has times.
	}
	if err := os.MkdirAll(filepath.Dir(picture), 0o777); err != nil {
		return rows, err
	}
	_, err = runChild(ctx, nil, e.program, append([]string{"plot", "--title=" + w.Name + " on " + e.name, "--output=" + picture}, traces...)...)
	return rows, err
}
