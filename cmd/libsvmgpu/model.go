package main

import (
	"bytes"
	"slices"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/svm"
)

// model crosses the interface in one of three forms: a file, hyperplanes, or [svm.Arrays].
type model struct {
	File *array `json:"file,omitempty"`

	Parameters parameters `json:"parameters"`
	Classes    []string   `json:"classes"`
	Features   int        `json:"features"`
	Columns    []string   `json:"columns"`
	Sparse     bool       `json:"sparse"`
	Intercepts *array     `json:"intercepts"`

	// Weights has a row for each hyperplane, and a column for each feature or each of Listed.
	Weights *array `json:"weights,omitempty"`
	Listed  *array `json:"listed,omitempty"`

	Vectors      *matrix `json:"vectors,omitempty"`
	Support      *array  `json:"support,omitempty"`
	Counts       *array  `json:"counts,omitempty"`
	Coefficients *array  `json:"coefficients,omitempty"`
	ProbA        *array  `json:"prob_a,omitempty"`
	ProbB        *array  `json:"prob_b,omitempty"`
}

func describe(m *svm.Model) *model {
	schema := m.Schema()
	return &model{Parameters: parametersOf(m.Options()), Classes: m.Classes(), Features: schema.Features, Columns: schema.Columns, Sparse: schema.Sparse}
}

func lendHyperplanes(j *job, m *svm.Model) (*model, error) {
	h, err := m.Hyperplanes()
	if err != nil {
		return nil, err
	}
	lent := describe(m)
	lent.Weights, lent.Intercepts = lend(j, slices.Concat(h.Weights...), len(h.Weights), len(h.Weights[0])), lend(j, h.Intercepts)
	if h.Columns != nil {
		lent.Listed = lend(j, h.Columns)
	}
	return lent, nil
}

// lendArrays leaves out support vectors that are training rows, if the caller has those.
func lendArrays(j *job, m *svm.Model, callerHasRows bool) (*model, error) {
	a, err := m.Arrays()
	if err != nil {
		return nil, err
	}
	lent, rows := describe(m), max(1, len(a.Counts)-1)
	lent.Support, lent.Counts, lent.Coefficients = lend(j, a.Support), lend(j, a.Counts), lend(j, a.Coefficients, rows, len(a.Coefficients)/rows)
	lent.Intercepts, lent.ProbA, lent.ProbB = lend(j, a.Intercepts), lend(j, a.ProbA), lend(j, a.ProbB)
	if vectors, _ := a.Vectors.Dims(); !callerHasRows || vectors != len(a.Support) {
		lent.Vectors = lendMatrix(j, a.Vectors)
	}
	return lent, nil
}

// build returns a model that reads the caller's support vectors in place.
func (m *model) build() (*svm.Model, error) {
	if m.File != nil {
		file := borrow[uint8](m.File)
		return svm.Read(bytes.NewReader(file), int64(len(file)))
	}
	o, err := m.Parameters.options()
	if err != nil {
		return nil, err
	}
	schema, intercepts := dataset.Schema{Features: m.Features, Columns: m.Columns, Sparse: m.Sparse}, borrow[float64](m.Intercepts)
	if m.Weights != nil {
		h := svm.Hyperplanes{Weights: slices.Collect(slices.Chunk(borrow[float64](m.Weights), m.Features)), Intercepts: intercepts}
		return h.Model(o, m.Classes, schema)
	}
	arrays := svm.Arrays{
		Options: o, Classes: m.Classes, Schema: schema, Vectors: m.Vectors.borrow(), Support: borrow[int32](m.Support),
		Table: svm.Table{
			Counts: borrow[int32](m.Counts), Coefficients: borrow[float64](m.Coefficients),
			Intercepts: intercepts, ProbA: borrow[float64](m.ProbA), ProbB: borrow[float64](m.ProbB),
		},
	}
	return arrays.Model()
}
