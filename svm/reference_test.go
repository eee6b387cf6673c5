package svm_test

import (
	"encoding/json"
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/svm"
)

// reference is what testdata/record_reference.py writes.
type reference struct {
	Tol      float64
	Features int
	X, Test  []float64
	Y        []int
	Cases    []struct {
		Classes   int
		Scale     dataset.Scaling
		Arguments struct {
			Kernel   svm.Kernel
			C, Coef0 float64
			Degree   int
			Gamma    any
		}
		Gamma, Objective     float64
		Support, Predictions []int32
		Values               []float64
	}
}

func (r *reference) matrix(data []float64) dataset.Matrix {
	return &dataset.Dense[float64]{Rows: len(data) / r.Features, Cols: r.Features, Data: data}
}

// training returns the rows whose label is under classes.
func (r *reference) training(classes int) *dataset.Set {
	var rows []int32
	var labels []int
	for row, label := range r.Y {
		if label < classes {
			rows, labels = append(rows, int32(row)), append(labels, label)
		}
	}
	return &dataset.Set{X: r.matrix(r.X).Take(rows), Labels: dataset.NumericLabels(labels)}
}

func TestAgreesWithScikitLearn(t *testing.T) {
	text, err := os.ReadFile("testdata/reference.json")
	require.NoError(t, err)
	var r reference
	require.NoError(t, json.Unmarshal(text, &r))
	require.NotEmpty(t, r.Cases)

	for _, want := range r.Cases {
		a := want.Arguments
		t.Run(fmt.Sprintf("%d classes %v %v", want.Classes, a.Kernel, want.Scale), func(t *testing.T) {
			o := svm.Options{Kernel: a.Kernel, C: a.C, Coef0: a.Coef0, Degree: a.Degree, Scaling: want.Scale, Tol: r.Tol}
			o.Gamma, _ = a.Gamma.(float64)
			if a.Gamma == "auto" {
				o.GammaRule = svm.GammaAuto
			}
			model, report := fit(t, r.training(want.Classes), o)
			require.True(t, report.Converged)
			require.Less(t, report.Gap, r.Tol)
			require.InEpsilon(t, want.Objective, report.Objective, 1e-6)
			require.Equal(t, want.Support, model.SupportIndices())
			if a.Kernel != svm.Linear {
				require.InEpsilon(t, want.Gamma, model.Options().Gamma, 1e-12)
			}
			got := decide(t, model, r.matrix(r.Test))
			require.Equal(t, want.Predictions, got.Codes)
			require.InDeltaSlice(t, want.Values, got.Values.Data, 1e-3)
		})
	}
}
