package svm_test

import (
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/svm"
)

func TestWeightsApplyToTheRowsAsRead(t *testing.T) {
	raw := blobs(40, 3)
	for name, x := range layouts(raw.X) {
		for _, scaling := range []dataset.Scaling{dataset.None, dataset.Standard, dataset.MinMax, dataset.MaxAbs} {
			for _, o := range []svm.Options{{}, {Type: svm.EpsilonSVR, ScaleTarget: true}} {
				o.Kernel, o.Scaling = svm.Linear, scaling
				model, _ := fit(t, &dataset.Set{X: x, Labels: raw.Labels}, o)
				h, err := model.Hyperplanes()
				require.NoError(t, err)
				var got []float64
				for row := range raw.Labels.Codes {
					for p, w := range h.Weights {
						got = append(got, floats.Dot(w, raw.X.Row(row, raw.X.NewBuffer()).Value)+h.Intercepts[p])
					}
				}
				require.InDeltaSlice(t, outputs(t, model, x), got, 1e-3, "%s, %v, %v", name, scaling, o.Type)
			}
		}
	}
}

func TestOnlyALinearModelHasWeights(t *testing.T) {
	model, _ := fit(t, blobs(9, 2), svm.Options{})
	_, err := model.Hyperplanes()
	require.ErrorContains(t, err, "linear kernel")
}
