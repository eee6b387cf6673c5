package main

import (
	"bufio"
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"os"
	"strconv"

	"github.com/svmgpu/svmgpu/svm"
)

func savePredictions(path string, model *svm.Model, p *svm.Predictions) error {
	file, err := os.Create(path)
	if err != nil {
		return fmt.Errorf("cannot write the predictions: %w", err)
	}
	return cmp.Or(writePredictions(file, model, p), file.Close())
}

// writePredictions writes a label a line, or CSV if p has decision values.
func writePredictions(w io.Writer, model *svm.Model, p *svm.Predictions) error {
	if p.Values != nil {
		return writeDecisionValues(w, model, p)
	}
	out := bufio.NewWriter(w)
	for row := range p.Codes {
		fmt.Fprintln(out, p.Label(row))
	}
	return out.Flush()
}

func writeDecisionValues(w io.Writer, model *svm.Model, p *svm.Predictions) error {
	record := []string{"prediction"}
	for _, pair := range model.Pairs() {
		// The word in front keeps a class such as -1 from starting a formula.
		record = append(record, printable(fmt.Sprintf("decision %s vs %s", p.Names[pair.First], p.Names[pair.Later])))
	}
	out := csv.NewWriter(w)
	if err := out.Write(record); err != nil {
		return err
	}
	for row := range p.Codes {
		record[0] = inertCell(p.Label(row))
		for pair, value := range p.Values.Row(row, nil).Value {
			record[1+pair] = strconv.FormatFloat(value, 'g', -1, 64)
		}
		if err := out.Write(record); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}
