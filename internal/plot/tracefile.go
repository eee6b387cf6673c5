package plot

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/svmgpu/svmgpu/solver"
)

var traceColumns = []string{"iteration", "seconds", "objective", "gap", "support_vectors", "min_alpha", "max_alpha", "balance"}

// TraceWriter writes a trace as CSV, a line as each point comes, so that the file
// can be drawn while the solve goes on.
type TraceWriter struct {
	w   io.Writer
	err error
}

// NewTraceWriter writes the header.
func NewTraceWriter(w io.Writer) *TraceWriter {
	_, err := fmt.Fprintln(w, strings.Join(traceColumns, ","))
	return &TraceWriter{w, err}
}

// Add writes a point, unless a write has failed. It suits [solver.Settings.Trace].
func (t *TraceWriter) Add(p solver.TracePoint) {
	if t.err == nil {
		_, t.err = fmt.Fprintf(t.w, "%d,%.9f,%g,%g,%d,%g,%g,%g\n",
			p.Iteration, p.Time.Seconds(), p.Objective, p.Gap, p.Support, p.MinAlpha, p.MaxAlpha, p.Balance)
	}
}

// Err returns the error of the write that failed, if any.
func (t *TraceWriter) Err() error { return t.err }

// ReadTrace reads what a TraceWriter wrote.
func ReadTrace(r io.Reader) ([]solver.TracePoint, error) {
	reader := csv.NewReader(r)
	header, err := reader.Read()
	if _, malformed := errors.AsType[*csv.ParseError](err); err != nil && !malformed && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if !slices.Equal(header, traceColumns) {
		return nil, fmt.Errorf("not a trace: its first line should be %s", strings.Join(traceColumns, ","))
	}
	var points []solver.TracePoint
	v := make([]float64, len(traceColumns))
	for {
		record, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return points, nil
		} else if err != nil {
			return nil, err
		}
		for i, field := range record {
			if v[i], err = strconv.ParseFloat(field, 64); err != nil {
				line, _ := reader.FieldPos(i)
				return nil, fmt.Errorf("line %d: %s %q is not a number", line, traceColumns[i], tidy(field, 40))
			}
		}
		points = append(points, solver.TracePoint{
			Iteration: int(v[0]), Time: time.Duration(math.Round(v[1] * float64(time.Second))), Objective: v[2], Gap: v[3],
			Support: int(v[4]), MinAlpha: v[5], MaxAlpha: v[6], Balance: v[7],
		})
	}
}
