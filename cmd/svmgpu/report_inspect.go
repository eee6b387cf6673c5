package main

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/internal/quote"
	"github.com/svmgpu/svmgpu/svm"
)

type inspectReport struct {
	Type           svm.Type        `json:"type"`
	Parameters     map[string]any  `json:"parameters"`
	Scale          dataset.Scaling `json:"scale"`
	Multiclass     svm.Multiclass  `json:"multiclass"`
	Loss           svm.Loss        `json:"loss"`
	Probability    bool            `json:"probability"`
	Features       int             `json:"features"`
	Columns        []string        `json:"columns,omitempty"`
	Classes        []string        `json:"classes"`
	Pairs          [][2]string     `json:"pairs"`
	SupportVectors int             `json:"support_vectors"`
	SupportIndices []int32         `json:"support_indices"`
	SupportByClass []int           `json:"support_by_class,omitempty"`
	Intercepts     []float64       `json:"intercepts"`
	Weights        [][]float64     `json:"weights,omitempty"`
	WeightColumns  []int32         `json:"weight_columns,omitempty"`
	Margins        []*float64      `json:"margins,omitempty"` // nil stands for infinity

	model *svm.Model
}

func newInspectReport(model *svm.Model) (*inspectReport, error) {
	o := model.Options()
	r := &inspectReport{
		Type: o.Type, Parameters: parameterFields(o), Scale: o.Scaling, Multiclass: o.Multiclass, Loss: o.Loss, Probability: o.Probability,
		Features: model.Schema().Features, Columns: model.Schema().Columns,
		Classes: append([]string{}, model.Classes()...), Pairs: [][2]string{},
		SupportVectors: supportVectors(model), SupportIndices: append([]int32{}, model.SupportIndices()...),
		SupportByClass: model.SupportByClass(), Intercepts: model.Intercepts(), model: model,
	}
	for _, pair := range model.Pairs() {
		r.Pairs = append(r.Pairs, pairNames(r.Classes, pair))
	}
	if o.Kernel != svm.Linear {
		return r, nil
	}
	planes, err := model.Hyperplanes()
	if err != nil {
		return nil, err
	}
	r.Weights, r.WeightColumns, r.Intercepts = planes.Weights, planes.Columns, planes.Intercepts
	if o.Type.IsClassifier() {
		r.Margins = make([]*float64, len(planes.Margins))
		for p, margin := range planes.Margins {
			if !math.IsInf(margin, 1) {
				r.Margins[p] = &margin
			}
		}
	}
	return r, nil
}

func (r *inspectReport) summarise(s *summary) {
	s.linef("Model", "%s", r.model.Options().Describe())
	if s.linef("Features", "%d", r.Features); r.Columns != nil {
		s.linef("", "%s", quote.Items(r.Columns, "%s"))
	}
	s.linef("Support", "%s", count(r.SupportVectors, "vectors"))
	if r.SupportByClass == nil && len(r.SupportIndices) > 0 {
		s.linef("", "%s", describeRows(r.SupportIndices))
	}
	rows := r.SupportIndices
	for class, n := range r.SupportByClass[:min(len(r.SupportByClass), quote.MostItems)] {
		if len(rows) == 0 {
			s.linef("", "%d in class %s", n, r.Classes[class])
			continue
		}
		s.linef("", "%d in class %s: %s", n, r.Classes[class], describeRows(rows[:n]))
		rows = rows[n:]
	}
	for p := range min(len(r.Intercepts), quote.MostItems) {
		r.summariseFunction(s, p)
	}
	if more := len(r.Intercepts) - quote.MostItems; more > 0 {
		s.linef("", "and %s more: --json has them all", count(more, "functions"))
	}
}

func (r *inspectReport) summariseFunction(s *summary, p int) {
	text := fmt.Sprintf("b = %.6g", r.Intercepts[p])
	if r.Type.IsClassifier() {
		text = fmt.Sprintf("%s vs %s: %s", r.Pairs[p][0], r.Pairs[p][1], text)
	}
	if r.Margins != nil && r.Margins[p] != nil {
		text += fmt.Sprintf(", margin %.6g", *r.Margins[p])
	}
	if s.linef("Function", "%s", text); r.Weights != nil {
		s.linef("", "w = %s", quote.Items(r.Weights[p], "%.6g"))
	}
	if r.WeightColumns != nil {
		s.linef("", "in columns %s", quote.Items(r.WeightColumns, "%d"))
	}
}

func describeRows(rows []int32) string {
	if len(rows) == 1 {
		return "row " + strconv.Itoa(int(rows[0]))
	}
	return "rows " + quote.Items(slices.Sorted(slices.Values(rows)), "%d")
}
