package main

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// engine is a backend of svmgpu, or a peer. Both take svmgpu's commands and flags.
type engine struct {
	name    string
	program string
	script  string // for a peer, whose program is Python
}

func (e engine) isPeer() bool { return e.script != "" }

// call runs a command in a process of its own, as runChild does.
func (e engine) call(ctx context.Context, result any, command string, f flags, files ...string) (peak int64, err error) {
	args := []string{command, "--json", "--backend=" + e.name}
	if e.isPeer() {
		args = []string{e.script, command, "--peer=" + e.name}
	}
	return runChild(ctx, result, e.program, slices.Concat(args, f.args(), files)...)
}

// train runs a located workload once, with more flags.
func (e engine) train(ctx context.Context, w workload, more flags) (*measurement, error) {
	m := new(measurement)
	var err error
	if m.PeakBytes, err = e.call(ctx, m, w.Command, w.flags.with(w.On[e.name]).with(more).with(flags{"test": w.Test}), w.Train); err != nil {
		return nil, err
	}
	if isEmulated(m.Device) {
		m.times, m.PeakBytes = times{}, 0
	}
	return m, nil
}

// scores is a part of what svmgpu predict prints.
type scores struct {
	Accuracy *float64 `json:"accuracy"`
	LogLoss  *float64 `json:"log_loss"`
}

// predict scores a file on a backend, reading it as the workload does.
func (e engine) predict(ctx context.Context, w workload, file string, f flags) (s scores, err error) {
	for _, name := range []string{"classes", "label-column", "header", "separator", "decimal"} {
		if value, ok := w.flags[name]; ok {
			f = f.with(flags{name: value})
		}
	}
	_, err = e.call(ctx, &s, "predict", f, file)
	return s, err
}

// kept returns the flags that name a run's model and its predictions.
func kept(scratch string) (model, output flags) {
	return flags{"model": filepath.Join(scratch, "model")}, flags{"output": filepath.Join(scratch, "predictions")}
}

// measure trains, and keeps a backend's model or a peer's predictions in scratch.
func (e engine) measure(ctx context.Context, w workload, scratch string) (*measurement, error) {
	model, output := kept(scratch)
	if e.isPeer() {
		return e.train(ctx, w, output)
	}
	return e.train(ctx, w, model)
}

// examine adds to m what only those files give: the log loss of a calibrated model and,
// on request, the predictions.
func (e engine) examine(ctx context.Context, w workload, scratch string, withPredictions bool, m *measurement) (err error) {
	model, output := kept(scratch)
	if !e.isPeer() && w.flags["probability"] == "true" {
		s, err := e.predict(ctx, w, w.Test, model.with(flags{"probability": "true"}))
		if err != nil {
			return err
		}
		m.LogLoss = s.LogLoss
	}
	if !withPredictions {
		return nil
	}
	if !e.isPeer() {
		if _, err := e.predict(ctx, w, w.Test, model.with(output)); err != nil {
			return err
		}
	}
	m.predictions, err = readPredictions(output["output"])
	return err
}

// readPredictions returns nil for labels that are not numbers, which no peer reads.
func readPredictions(path string) ([]float64, error) {
	text, err := os.ReadFile(path)
	var values []float64
	for field := range strings.FieldsSeq(string(text)) {
		value, notNumber := strconv.ParseFloat(field, 64)
		if notNumber != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, err
}

func isEmulated(device string) bool { return strings.Contains(strings.ToLower(device), "emulated") }
