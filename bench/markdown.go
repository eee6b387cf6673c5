package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

var speedHeadings = []string{"Fit s", "× peer", "Predict s", "× peer"}

func (r *report) markdown(stages bool) string {
	// Most peers offer only some kinds of job.
	r = &report{r.Notes, slices.DeleteFunc(slices.Clone(r.Results), func(r result) bool { return r.Peer && r.Status == refused })}
	var notes strings.Builder
	for _, note := range r.Notes {
		fmt.Fprintf(&notes, "- %s\n", note)
	}
	for _, result := range r.Results {
		if result.Status != measured {
			fmt.Fprintf(&notes, "- %v\n", result)
		}
	}
	sections := []string{r.resultsTable(), r.meansTable(), r.comparisonsTable()}
	if stages {
		sections = append(sections, r.workTable())
	}
	return strings.Join(slices.DeleteFunc(append(sections, notes.String()), func(s string) bool { return s == "" }), "\n")
}

func (r *report) resultsTable() string {
	var rows [][]string
	for _, result := range r.Results {
		row := []string{result.Workload, result.Engine, string(result.Status)}
		if m := result.Measured; m != nil {
			row = append(row, r.speedOf(result).cells()...)
			row = append(row, whole(int64(ratio(float64(m.Rows), m.trainSeconds()))), figure(m.kernelGFLOPS()), score(m),
				whole(int64(m.SupportVectors)), optional("%.2f", m.Objective), optional("%.2g", m.Gap), size(m.PeakBytes))
		}
		rows = append(rows, row)
	}
	return table(slices.Concat([]string{"Workload", "Engine", "Status"}, speedHeadings,
		[]string{"Rows/s", "GFLOP/s", "Test", "Vectors", "Objective", "Gap", "Peak memory"}), rows)
}

// meansTable leaves out wrong answers, whose speed is worth nothing.
func (r *report) meansTable() string {
	var engines []string
	speeds := map[string][]speed{}
	for _, result := range r.Results {
		if result.Status != measured || result.Measured.FitSeconds == 0 {
			continue
		}
		if speeds[result.Engine] == nil {
			engines = append(engines, result.Engine)
		}
		speeds[result.Engine] = append(speeds[result.Engine], r.speedOf(result))
	}
	var rows [][]string
	for _, engine := range engines {
		var fit, fitRatio, predict, predictRatio geometricMean
		for _, s := range speeds[engine] {
			fit.add(s.fit)
			fitRatio.add(s.fitRatio)
			predict.add(s.predict)
			predictRatio.add(s.predictRatio)
		}
		mean := speed{fit.value(), fitRatio.value(), predict.value(), predictRatio.value()}
		rows = append(rows, append([]string{engine, strconv.Itoa(len(speeds[engine]))}, mean.cells()...))
	}
	return table(append([]string{"Geometric mean", "Workloads"}, speedHeadings...), rows)
}

// comparisonsTable has the results with something to set beside another's.
func (r *report) comparisonsTable() string {
	var rows [][]string
	for _, result := range r.Results {
		if result.Measured == nil {
			continue
		}
		a, cost := cmp.Or(result.Agreement, &agreement{Peer: unknown}), unknown
		if times := r.costOf(result); times > 0 {
			cost = figure(times) + " × " + result.Like
		}
		cells := []string{a.Peer, percent(a.SameLabels), finePercent(a.WorstValue), finePercent(a.WorstScore), optional("%.4f", result.Measured.LogLoss), cost}
		if slices.ContainsFunc(cells, func(cell string) bool { return cell != unknown }) {
			rows = append(rows, append([]string{result.Workload, result.Engine}, cells...))
		}
	}
	return table([]string{"Workload", "Engine", "Peer", "Same labels", "Worst value", "Worst score", "Log loss", "Cost"}, rows)
}

func (r *report) workTable() string {
	var rows [][]string
	for _, result := range r.Results {
		m := result.Measured
		if result.Peer || m == nil {
			continue
		}
		var stages []string
		for _, s := range m.Stages {
			if s.Seconds >= m.FitSeconds/200 {
				stages = append(stages, s.Name+" "+figure(s.Seconds))
			}
		}
		rows = append(rows, []string{
			result.Workload, result.Engine, m.Arithmetic, whole(m.Rounds), whole(m.Steps), whole(m.KernelValues), whole(m.Launches),
			size(m.BytesUp), size(m.BytesDown), size(m.DeviceBytes), figure(m.LoadSeconds), figure(m.DeviceStartSeconds), strings.Join(stages, ", "),
		})
	}
	return table([]string{
		"Workload", "Engine", "Arithmetic", "Rounds", "Steps", "Kernel values", "Launches",
		"Up", "Down", "Device memory", "Load s", "Start s", "Stages, s",
	}, rows)
}

// geometricMean is of the values that are known.
type geometricMean struct{ logs, count float64 }

func (g *geometricMean) add(value float64) {
	if value > 0 {
		g.logs, g.count = g.logs+math.Log(value), g.count+1
	}
}

func (g *geometricMean) value() float64 {
	if g.count == 0 {
		return 0
	}
	return math.Exp(g.logs / g.count)
}

func (s speed) cells() []string {
	return []string{figure(s.fit), figure(s.fitRatio), figure(s.predict), figure(s.predictRatio)}
}
