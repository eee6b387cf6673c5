package svm_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/svm"
)

func TestFoldSearchMatchesSeparateFits(t *testing.T) {
	everyType(t, func(t *testing.T, set *dataset.Set, o svm.Options) {
		rows, _ := set.X.Dims()
		other := o
		other.C, other.Nu, other.Gamma = 5, 0.5, 0
		search, visits := svm.FoldSearch{Points: []svm.Options{o, other, {C: -1}}, Values: true}, 0
		for fold := range 2 { // Half of the rows are in no fold.
			search.Folds = append(search.Folds, svm.Fold{Rows: rowsWhere(rows, func(row int) bool { return row%4 == fold })})
		}
		search.Visit = func(point, fold int, model *svm.Model, heldOut *svm.Predictions) {
			alone, _ := fit(t, set.Take(rowsWhere(rows, func(row int) bool { return row%4 != fold })), search.Points[point])
			x, got := set.X.Take(search.Folds[fold].Rows), heldOut.Targets
			if got == nil {
				got = heldOut.Values.Data
			}
			require.InDeltaSlice(t, outputs(t, alone, x), got, 1e-3)
			require.InDeltaSlice(t, outputs(t, model, x), got, 1e-3)
			visits++
		}
		errs, err := search.Run(t.Context(), set)
		require.NoError(t, err)
		require.Equal(t, []bool{true, true, false}, []bool{errs[0] == nil, errs[1] == nil, errs[2] == nil})
		require.Equal(t, 4, visits)
	})
}

func TestFoldSearchRefusesBadFolds(t *testing.T) {
	set := labelled(column(0, 1, 2, 3), "a", "b", "a", "b")
	for message, folds := range map[string][]svm.Fold{
		"out of range":     {{Rows: []int32{4}}},
		"held out twice":   {{Rows: []int32{0}}, {Rows: []int32{0}}},
		"no rows to train": {{Rows: []int32{0, 2}}},
		"positive numbers": {{Rows: []int32{0}, ClassWeights: []float64{1, 0}}},
	} {
		_, err := svm.FoldSearch{Points: []svm.Options{{}}, Folds: folds}.Run(t.Context(), set)
		require.ErrorContains(t, err, message)
	}
}
