package svm_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/diag"
	"github.com/svmgpu/svmgpu/svm"
)

func TestArraysMakeTheSameModel(t *testing.T) {
	everyType(t, func(t *testing.T, set *dataset.Set, o svm.Options) {
		o.Probability = o.Type.IsClassifier()
		model, _ := fit(t, set, o)
		arrays, err := model.Arrays()
		require.NoError(t, err)
		again, err := arrays.Model()
		require.NoError(t, err)
		require.Equal(t, marshal(t, model), marshal(t, again))

		arrays.Counts = append([]int32{arrays.Counts[0] + 1}, arrays.Counts[1:]...)
		_, err = arrays.Model()
		require.ErrorAs(t, err, new(*diag.DataError))
	})
}

// The boundary is at 1, so LIBSVM's function is 1 − x, which is positive for the first class.
func TestArraysHaveTheSignsOfLIBSVM(t *testing.T) {
	model, _ := fit(t, labelled(column(0, 2), "a", "b"), svm.Options{Kernel: svm.Linear, Tol: 1e-9})
	arrays, err := model.Arrays()
	require.NoError(t, err)
	require.InDeltaSlice(t, []float64{0.5, -0.5}, arrays.Coefficients, 1e-6)
	require.InDeltaSlice(t, []float64{1}, arrays.Intercepts, 1e-6)
}

func TestModelFromHyperplanes(t *testing.T) {
	h := svm.Hyperplanes{Weights: [][]float64{{-1}, {0}, {1}}, Intercepts: []float64{0, 1, 0}}
	o, classes, schema := svm.Options{Multiclass: svm.OneVsRest}, []string{"low", "middle", "high"}, dataset.Schema{Features: 1}
	model, err := h.Model(o, classes, schema)
	require.NoError(t, err)
	predicted := decide(t, model, column(-2, 0.5, 3))
	require.Equal(t, []int32{0, 1, 2}, predicted.Codes)
	require.Equal(t, []float64{2, 1, -2, -0.5, 1, 0.5, -3, 1, 3}, predicted.Values.Data)

	_, err = h.Model(o, classes[:2], schema)
	require.ErrorAs(t, err, new(*diag.DataError))
}
