package svm

import (
	"cmp"
	"slices"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/diag"
	"github.com/svmgpu/svmgpu/svm/internal/libsvm"
	"github.com/svmgpu/svmgpu/svm/internal/multiclass"
	"github.com/svmgpu/svmgpu/svm/internal/trained"
)

// Table holds decision functions as LIBSVM and scikit-learn do in memory, with their signs.
// Its Counts, Coefficients, Intercepts, ProbA and ProbB are LIBSVM's nSV, sv_coef, −rho, probA
// and probB.
type Table = libsvm.Table

// Arrays is a one-vs-one model taken apart, for exchange with LIBSVM and scikit-learn. It has
// no scaling of the features, which [Model.Scaler] gives.
type Arrays struct {
	// Options, Classes and Schema are as the model's methods of those names return them.
	Options Options
	Classes []string
	Schema  dataset.Schema
	// Vectors has the support vectors, and Support their training rows. A precomputed kernel
	// needs only Support. A linear model that has only its weights gives those as its vectors. Neither
	// that nor one from LIBSVM gives any Support, and any row numbers will do to put it together again.
	Vectors dataset.Matrix
	Support []int32
	Table
}

// Arrays takes the model apart. The result shares storage with it, and must not be modified.
func (m *Model) Arrays() (*Arrays, error) {
	if m.parts.Intercepts == nil {
		return nil, errEmptyModel
	}
	table, vectors, support, err := libsvm.NewTable(&m.parts)
	if err != nil {
		return nil, err
	}
	return &Arrays{m.Options(), m.Classes(), m.Schema(), vectors, support, table}, nil
}

// describe returns a model's parts but for its decision functions.
func describe(o Options, classes []string, schema dataset.Schema) trained.Model {
	o = o.withDefaults().pruned()
	m := trained.Model{Type: o.Type, C: o.C, Nu: o.Nu, Epsilon: o.Epsilon}
	m.Classes, m.Schema, m.Expansion.Kernel = slices.Clone(classes), schema.Clone(), o.function()
	m.SquaredLoss, m.InterceptScale, m.NoIntercept = o.Loss == SquaredHinge, o.InterceptScale, o.NoIntercept
	m.OneVsRest = multiclass.NewScheme(len(classes), o.Multiclass == OneVsRest).OneVsRest
	if o.Type == OneClass {
		m.Classes = trained.OneClassNames()
	}
	return m
}

// Model checks the arrays and puts them together. The model shares Vectors, which must not
// change while it is in use.
func (a *Arrays) Model() (*Model, error) {
	m := describe(a.Options, a.Classes, a.Schema)
	m.Expansion.Vectors, m.Support = a.Vectors, slices.Clone(a.Support)
	switch {
	case a.Options.Kernel == Precomputed:
		m.Expansion.Vectors = columnVectors(a.Support)
	case len(a.Support) == 0:
		m.Expansion.Vectors = noVectors(m.Schema.Features)
	case a.Vectors == nil:
		return nil, diag.DataErrorf("the model has no support vectors")
	}
	rows, cols := m.Expansion.Vectors.Dims()
	if rows != len(m.Support) || !a.Suits(&m) || slices.ContainsFunc(m.Support, func(row int32) bool { return row < 0 }) {
		return nil, diag.DataErrorf("the model's support vectors, coefficients and counts do not fit together")
	}
	a.Fill(&m)
	if err := cmp.Or(m.CheckDescription(cols, checkStoredOptions), m.CheckVectors(), m.CheckFinite()); err != nil {
		return nil, diag.InData("", err)
	}
	m.InferPixelMax()
	m.Expansion.Collapse(1)
	return &Model{parts: m}, nil
}
