// Package trained holds the parts of a trained model, and checks that they fit together.
// It is what package svm shares with the packages that read and write model files.
package trained

import (
	"cmp"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/internal/kernel"
	"github.com/svmgpu/svmgpu/solver/expansion"
	"github.com/svmgpu/svmgpu/svm/internal/calibration"
	"github.com/svmgpu/svmgpu/svm/internal/multiclass"
)

// Model is everything that a model file holds.
type Model struct {
	Type    Type
	C, Nu   float64
	Epsilon *float64
	Description
	// Expansion and Intercepts have a decision function for each of the Scheme's. A regression has one.
	Expansion  expansion.Expansion
	Intercepts []float64
	Support    []int32 // each support vector's training row
}

// Description is what a model knows of its inputs and outputs. A model file holds it as JSON.
type Description struct {
	Classes  []string              `json:"classes,omitempty"`
	Schema   dataset.Schema        `json:"schema"`
	Scaler   dataset.Scaler        `json:"scaler"`
	Target   *Affine               `json:"target,omitempty"`   // set if the targets were scaled
	Sigmoids []calibration.Sigmoid `json:"sigmoids,omitempty"` // one for each function, if calibrated
	// A one-vs-rest model counts each class's support vectors, which its coefficients do not tell.
	OneVsRest      bool  `json:"one_vs_rest,omitempty"`
	SupportByClass []int `json:"support_by_class,omitempty"`
	// WeightsOnly says that a linear model's support vectors cannot give its weights: a file has left them
	// out, or their terms cancel beyond float64's precision.
	WeightsOnly bool `json:"weights_only,omitempty"`
	// These record a linear model's problem, and do not affect prediction.
	SquaredLoss    bool    `json:"squared_loss,omitempty"`
	InterceptScale float64 `json:"intercept_scale,omitempty"`
	NoIntercept    bool    `json:"no_intercept,omitempty"`
	// An imported model came from LIBSVM, which keeps no C, nu, epsilon or support
	// indices. Only such a model can have Marks, for one-class probabilities.
	Imported bool      `json:"imported,omitempty"`
	Marks    []float64 `json:"density_marks,omitempty"`
}

// OneClassNames returns the classes of a one-class model: outliers, then inliers.
func OneClassNames() []string { return []string{"-1", "1"} }

// Functions returns how many decision functions the model's classes call for.
func (m *Model) Functions() int { return max(1, m.Scheme().Count()) }

// Scheme returns how the model's classes divide into decision functions.
func (m *Model) Scheme() multiclass.Scheme { return multiclass.NewScheme(len(m.Classes), m.OneVsRest) }

// TargetScaling returns Target, or the identity if there is none.
func (m *Model) TargetScaling() Affine { return *cmp.Or(m.Target, &Affine{Scale: 1}) }

// InferPixelMax is for a file that does not record the range of its pixels. Support vectors
// that were not scaled are training rows, and so show it.
func (m *Model) InferPixelMax() {
	if m.Scaler.Method == dataset.None && m.Expansion.Kernel.Kind != kernel.Precomputed {
		m.Schema.PixelMax = (&dataset.Set{X: m.Expansion.Vectors}).Schema().PixelMax
	}
}

// Affine maps a regression's decision value to its prediction.
type Affine struct {
	Offset float64 `json:"offset"`
	Scale  float64 `json:"scale"`
}

// Apply returns the prediction for a decision value.
func (a Affine) Apply(value float64) float64 { return a.Offset + a.Scale*value }

// Predict writes the prediction for each row.
func (a Affine) Predict(d multiclass.Decisions, predictions []float64) {
	for r := range d.Rows {
		predictions[r] = a.Apply(d.Value(0, r))
	}
}
