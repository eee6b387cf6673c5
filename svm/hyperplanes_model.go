package svm

import (
	"cmp"
	"slices"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/diag"
	"github.com/svmgpu/svmgpu/internal/linalg"
	"github.com/svmgpu/svmgpu/solver"
)

// Model returns the linear model that has these weights and intercepts, and no support vectors. The
// other arguments are as the model's methods of those names are to return them.
func (h *Hyperplanes) Model(o Options, classes []string, schema dataset.Schema) (*Model, error) {
	o.Kernel = Linear
	m := describe(o, classes, schema)
	if m.OneVsRest {
		m.SupportByClass = make([]int, len(classes))
	}
	width := schema.Features
	if h.Columns != nil {
		width = len(h.Columns)
	}
	// A row of a sparse matrix has the same rules for its columns.
	columns := &dataset.Sparse{Rows: 1, Cols: schema.Features, Start: []int64{0, int64(len(h.Columns))}, Index: h.Columns, Value: make([]float64, len(h.Columns))}
	if len(h.Weights) != m.Functions() || len(h.Intercepts) != m.Functions() || width == 0 || columns.Validate() != nil ||
		slices.ContainsFunc(h.Weights, func(w []float64) bool { return len(w) != width }) {
		return nil, diag.DataErrorf("the weights and intercepts do not suit %d classes and %d features", len(classes), schema.Features)
	}
	weights := linalg.NewWeights(width, len(h.Weights))
	weights.Set(1, h.Weights)
	weights.Columns = slices.Clone(h.Columns)
	m.Expansion.Vectors, m.Expansion.Sums, m.Expansion.Weights = noVectors(schema.Features), make([]solver.Sum, m.Functions()), weights
	m.Intercepts, m.WeightsOnly = slices.Clone(h.Intercepts), true
	if err := cmp.Or(m.CheckDescription(schema.Features, checkStoredOptions), m.CheckFinite()); err != nil {
		return nil, diag.InData("", err)
	}
	return &Model{parts: m}, nil
}
