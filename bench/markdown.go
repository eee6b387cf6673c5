package main

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/dustin/go-humanize"
)

// unknown fills a cell that was not measured.
const unknown = "-"

var speedHeadings = []string{"Fit s", "× peer", "Predict s", "× peer"}

func (r *report) markdown(stages bool) string {
	var notes strings.Builder
	for _, note := range r.Notes {
		fmt.Fprintf(&notes, "- %s\n", note)
	}
	for _, result := range r.Results {
		if result.Status != measured {
			fmt.Fprintf(&notes, "- %v\n", result)
		}
	}
	sections := []string{r.resultsTable(), r.meansTable()}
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
			row = append(row, whole(int64(ratio(float64(m.Rows), m.FitSeconds))), figure(m.kernelGFLOPS()), score(m),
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

func (r *report) workTable() string {
	var rows [][]string
	for _, result := range r.Results {
		m := result.Measured
		if result.Peer || m == nil {
			continue
		}
		var stages []string
		for _, s := range m.Stages {
			stages = append(stages, s.Name+" "+figure(s.Seconds))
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

// table lines its columns up, to read well unrendered. It is empty with no rows.
func table(headings []string, rows [][]string) string {
	if len(rows) == 0 {
		return ""
	}
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 1, ' ', 0)
	for _, row := range slices.Concat([][]string{headings, slices.Repeat([]string{"---"}, len(headings))}, rows) {
		row = append(row, make([]string, len(headings)-len(row))...)
		fmt.Fprintf(w, "| %s\t|\n", strings.Join(row, "\t| "))
	}
	_ = w.Flush() // A strings.Builder cannot fail.
	return text.String()
}

func (s speed) cells() []string {
	return []string{figure(s.fit), figure(s.fitRatio), figure(s.predict), figure(s.predictRatio)}
}

// figure shows three significant digits or more, and never an exponent.
func figure(value float64) string {
	if value <= 0 {
		return unknown
	}
	return strconv.FormatFloat(value, 'f', max(0, 2-int(math.Floor(math.Log10(value)))), 64)
}

func whole(n int64) string {
	if n == 0 {
		return unknown
	}
	return humanize.Comma(n)
}

func size(bytes int64) string {
	if bytes == 0 {
		return unknown
	}
	return humanize.IBytes(uint64(bytes))
}

func optional(format string, value *float64) string {
	if value == nil {
		return unknown
	}
	return fmt.Sprintf(format, *value)
}

func score(m *measurement) string {
	if m.Accuracy != nil {
		return fmt.Sprintf("%.2f%%", 100**m.Accuracy)
	}
	return optional("MSE %.4g", m.MSE)
}
