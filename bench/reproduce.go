package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
)

// reproduce sets each backend's accuracies beside a published table's.
func (s *suite) reproduce(ctx context.Context, t publishedTable) (string, error) {
	base, err := s.locateBuiltIn(ctx, "mnist-3v8-linear")
	if err != nil {
		return "", err
	}
	headings := []string{"Setting", "Engine", "Published, training / test", "Ours", "Status"}
	var rows [][]string
	var verdict error
	for _, row := range t.rows {
		w := base[0]
		for flag := range strings.FieldsSeq(row.flags) {
			name, value, _ := strings.Cut(flag, "=")
			w.flags = w.flags.with(flags{name: value})
		}
		for _, e := range s.backends() {
			ours, err := s.medianAccuracies(ctx, e, w, t.seeds)
			if err != nil {
				return table(headings, rows), fmt.Errorf("%s, %s: %w", row.flags, e.name, err)
			}
			outcome := measured
			if !t.matches(row.published, ours) {
				outcome, verdict = wrong, errors.New("an accuracy differs from the published one")
			}
			fmt.Fprintf(s.progress, "%s, %s: %v\n", row.flags, e.name, ours)
			rows = append(rows, []string{row.flags, e.name, row.published.String(), ours.String(), string(outcome)})
		}
	}
	return table(headings, rows), verdict
}

func (s *suite) medianAccuracies(ctx context.Context, e engine, w workload, seeds int) (accuracies, error) {
	model := flags{"model": filepath.Join(s.scratch, "model")}
	var train, test []float64
	for seed := range seeds {
		more := model
		if seeds > 1 {
			more = model.with(flags{"seed": strconv.Itoa(seed)})
		}
		m, err := e.train(ctx, w, more)
		if err != nil {
			return accuracies{}, err
		}
		own, err := e.predict(ctx, w, w.Train, model)
		if err != nil {
			return accuracies{}, err
		}
		if m.Accuracy == nil || own.Accuracy == nil {
			return accuracies{}, errors.New("svmgpu gave no accuracy")
		}
		train, test = append(train, 100**own.Accuracy), append(test, 100**m.Accuracy)
	}
	return accuracies{median(train), median(test)}, nil
}

func (a accuracies) String() string { return fmt.Sprintf("%.2f / %.2f", a.train, a.test) }
