package main

import (
	"bufio"
	"encoding/csv"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/svm"
)

// writePredictions writes a label a line, or CSV if p has more for each row. A row
// that the set dropped keeps its line, empty. A word in front keeps a column named for
// a class such as -1 from starting a formula.
func writePredictions(w io.Writer, model *svm.Model, set *dataset.Set, p *svm.Predictions) error {
	var columns []string
	switch {
	case p.Values != nil:
		for _, pair := range model.Pairs() {
			names := pairNames(p.Names, pair)
			columns = append(columns, fmt.Sprintf("decision %s vs %s", names[0], names[1]))
		}
		return writeCSV(w, set, p, columns, p.Values)
	case p.Probabilities != nil:
		for _, name := range p.Names {
			columns = append(columns, "probability "+name)
		}
		return writeCSV(w, set, p, columns, p.Probabilities)
	}
	out, onScreen := bufio.NewWriter(w), isTerminal(w)
	for row := range set.Aligned() {
		switch {
		case row < 0:
			fmt.Fprintln(out)
		case onScreen, p.Targets == nil && strings.ContainsAny(p.Label(row), "\r\n"): // Package svm lets a class span lines.
			fmt.Fprintln(out, printable(p.Label(row)))
		default:
			fmt.Fprintln(out, p.Label(row))
		}
	}
	return out.Flush()
}

// pairNames returns the names of a function's negative and positive sides.
func pairNames(classes []string, pair svm.Pair) [2]string {
	if pair.First == svm.Rest {
		return [2]string{"the rest", classes[pair.Later]}
	}
	return [2]string{classes[pair.First], classes[pair.Later]}
}

func writeCSV(w io.Writer, set *dataset.Set, p *svm.Predictions, columns []string, values dataset.Matrix) error {
	record := []string{"prediction"}
	for _, name := range columns {
		record = append(record, printable(name))
	}
	out := csv.NewWriter(w)
	if err := out.Write(record); err != nil {
		return err
	}
	for row := range set.Aligned() {
		if clear(record); row >= 0 {
			record[0] = inertCell(p.Label(row))
			for column, value := range values.Row(row, nil).Value {
				record[1+column] = strconv.FormatFloat(value, 'g', -1, 64)
			}
		}
		if err := out.Write(record); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}
