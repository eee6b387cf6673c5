package svm

import (
	"context"
	"sync"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/solver"
)

// Model is a trained classifier, from [Fit] or [Load]. It is safe for concurrent
// use. What its methods return is its own storage, and must not be modified.
type Model struct {
	c       float64
	classes []string
	schema  dataset.Schema
	scaler  dataset.Scaler
	// expansion and intercepts have one decision function for each pair.
	expansion  solver.Expansion
	intercepts []float64
	support    []int32

	// onCPU is made on first use and keeps the support vectors packed.
	onCPU struct {
		sync.Once
		predictor *Predictor
		err       error
	}
}

// Options returns the options that define the model, with Gamma as a number and
// zeros for the parameters that its kernel lacks.
func (m *Model) Options() Options {
	f := m.expansion.Kernel
	return Options{Kernel: f.Kind, C: m.c, Gamma: f.Gamma, Degree: f.Degree, Coef0: f.Coef0, Scaling: m.scaler.Method}
}

// Classes returns the class names in order, as the training data spelled them.
func (m *Model) Classes() []string { return m.classes }

// Pairs returns the pairs of classes in the order of the decision values:
// (0,1), (0,2), … (1,2), …
func (m *Model) Pairs() []Pair {
	list := make([]Pair, len(m.intercepts))
	for p, pair := range pairs(len(m.classes)) {
		list[p] = pair
	}
	return list
}

// Schema describes the training data's columns, for dataset.ReadOptions.Like.
func (m *Model) Schema() dataset.Schema { return m.schema }

// SupportVectors returns the distinct support vectors, scaled, class by class.
func (m *Model) SupportVectors() dataset.Matrix { return m.expansion.Vectors }

// SupportIndices returns each support vector's row in the training file, or in
// the training set if that has no Origin, counting from 0.
func (m *Model) SupportIndices() []int32 { return m.support }

// Coefficients returns the terms of each pair's decision function, which at a
// scaled row x is Σ Coef[k]·K(support vector Index[k], x) plus the intercept.
func (m *Model) Coefficients() []solver.Sum { return m.expansion.Sums }

// Intercepts returns each pair's intercept.
func (m *Model) Intercepts() []float64 { return m.intercepts }

// Predict is [Predictor.Predict] on the CPU.
func (m *Model) Predict(ctx context.Context, x dataset.Matrix) (*Predictions, error) {
	return m.predictOnCPU(ctx, x, false)
}

// DecisionValues is [Predictor.DecisionValues] on the CPU.
func (m *Model) DecisionValues(ctx context.Context, x dataset.Matrix) (*Predictions, error) {
	return m.predictOnCPU(ctx, x, true)
}

func (m *Model) predictOnCPU(ctx context.Context, x dataset.Matrix, keepValues bool) (*Predictions, error) {
	m.onCPU.Do(func() { m.onCPU.predictor, m.onCPU.err = m.Predictor(Resources{}) })
	if m.onCPU.err != nil {
		return nil, m.onCPU.err
	}
	return m.onCPU.predictor.predict(ctx, x, keepValues)
}
