package svm

import (
	"context"
	"sync/atomic"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/solver"
	"github.com/svmgpu/svmgpu/svm/internal/multiclass"
	"github.com/svmgpu/svmgpu/svm/internal/trained"
)

// Model is a trained machine, from [Fit] or [Load]. It is safe for concurrent
// use. What its methods return is its own storage, and must not be modified.
type Model struct {
	parts trained.Model
	// onCPU is made on first use and keeps the support vectors packed.
	onCPU atomic.Pointer[Predictor]
}

// Options returns the options that define the model, with Gamma as a number and
// zeros for the parameters that it lacks. It does not keep the class weights, and
// one from LIBSVM has no C, Nu or Epsilon.
func (m *Model) Options() Options {
	f := m.parts.Expansion.Kernel
	o := Options{
		InterceptScale: m.parts.InterceptScale, NoIntercept: m.parts.NoIntercept,
		Type: m.parts.Type, C: m.parts.C, Nu: m.parts.Nu, Epsilon: m.parts.Epsilon,
		Kernel: f.Kind, Gamma: f.Gamma, Degree: f.Degree, Coef0: f.Coef0,
		Scaling: m.parts.Scaler.Method, ScaleTarget: m.parts.Target != nil, Probability: m.parts.Sigmoids != nil,
	}
	if m.parts.SquaredLoss {
		o.Loss = SquaredHinge
	}
	if m.parts.OneVsRest {
		o.Multiclass = OneVsRest
	}
	return o
}

// Classes returns the class names in order, as the training data spelled them. A
// one-class model has "-1" for outliers and "1" for inliers, and a regression none.
func (m *Model) Classes() []string { return m.parts.Classes }

// Pair names the two classes of one binary problem, with First < Later. Later is the
// positive class: a decision value of zero or more is a vote for it. Under [OneVsRest], First is [Rest].
type Pair struct{ First, Later int }

// Pairs returns the pairs of classes in the order of the decision values:
// (0,1), (0,2), … (1,2), …, or under [OneVsRest] (Rest,0), (Rest,1), …
func (m *Model) Pairs() []Pair {
	list := make([]Pair, m.parts.Scheme().Count())
	for p, pair := range m.parts.Scheme().Functions() {
		list[p] = Pair(pair)
	}
	return list
}

// Schema describes the training data's columns, for dataset.ReadOptions.Like.
func (m *Model) Schema() dataset.Schema {
	schema := m.parts.Schema
	schema.Precomputed = m.parts.Expansion.Kernel.Kind == Precomputed
	schema.LowerBound = m.parts.Imported && !schema.Precomputed
	return schema
}

// Scaler returns the scaling that the model applies to the rows that it predicts.
func (m *Model) Scaler() *dataset.Scaler { return &m.parts.Scaler }

// SupportVectors returns the distinct support vectors, scaled, class by class. With
// a precomputed kernel, each is only the number of its column in the data. A large linear model's
// file holds weights in their place, so after loading one there are no rows.
func (m *Model) SupportVectors() dataset.Matrix { return m.parts.Expansion.Vectors }

// SupportIndices returns each support vector's row in the training file, or in
// the training set if that has no Origin, counting from 0. It is empty for a model
// from LIBSVM.
func (m *Model) SupportIndices() []int32 { return m.parts.Support }

// SupportByClass returns how many support vectors each class has, or nil if the
// model is not a classifier.
func (m *Model) SupportByClass() []int {
	if !m.parts.Type.IsClassifier() || m.parts.OneVsRest {
		return m.parts.SupportByClass
	}
	counts, counted := make([]int, len(m.parts.Classes)), map[int32]bool{}
	for p, pair := range multiclass.Pairs(len(m.parts.Classes)) {
		sum := m.parts.Expansion.Sums[p]
		for term, v := range sum.Index {
			switch {
			case counted[v]:
			case sum.Coef[term] < 0:
				counts[pair.First]++
			default:
				counts[pair.Later]++
			}
			counted[v] = true
		}
	}
	return counts
}

// Coefficients returns the terms of each pair's decision function, or of a
// regression's only one. At a scaled row x it is Σ Coef[k]·K(support vector
// Index[k], x) plus the intercept.
func (m *Model) Coefficients() []solver.Sum { return m.parts.Expansion.Sums }

// Intercepts returns each decision function's intercept.
func (m *Model) Intercepts() []float64 { return m.parts.Intercepts }

// TargetScaling returns how a regression predicts: offset + scale × its decision
// function. They are 0 and 1 without Options.ScaleTarget.
func (m *Model) TargetScaling() (offset, scale float64) {
	target := m.parts.TargetScaling()
	return target.Offset, target.Scale
}

// Predict is [Predictor.Predict] on the CPU.
func (m *Model) Predict(ctx context.Context, x dataset.Matrix) (*Predictions, error) {
	return m.predictOnCPU(ctx, x, answersOnly)
}

// DecisionValues is [Predictor.DecisionValues] on the CPU.
func (m *Model) DecisionValues(ctx context.Context, x dataset.Matrix) (*Predictions, error) {
	return m.predictOnCPU(ctx, x, withValues)
}

// Probabilities is [Predictor.Probabilities] on the CPU.
func (m *Model) Probabilities(ctx context.Context, x dataset.Matrix) (*Predictions, error) {
	return m.predictOnCPU(ctx, x, withProbabilities)
}

func (m *Model) predictOnCPU(ctx context.Context, x dataset.Matrix, extra detail) (*Predictions, error) {
	if m.onCPU.Load() == nil {
		predictor, err := m.Predictor(Resources{})
		if err != nil {
			return nil, err
		}
		m.onCPU.CompareAndSwap(nil, predictor)
	}
	return m.onCPU.Load().predict(ctx, x, extra)
}
