package svm_test

import (
	"io"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/svm"
)

func TestOneVsRestIsABinaryModelForEachClass(t *testing.T) {
	const classes = 4
	set := weighted(blobs(120, classes), func(row int) float64 { return 1 + float64(row%3)/2 })
	for _, o := range []svm.Options{{Kernel: svm.Linear, C: 5}, {Gamma: 4}, {Kernel: svm.Poly, Coef0: 1}, {Type: svm.NuSVC, Nu: 0.35, Gamma: 8}} {
		o.Multiclass, o.Tol, o.ClassWeights = svm.OneVsRest, 1e-8, map[string]float64{"1": 2}
		model, _ := fit(t, set, o)
		model = mustRead(t, marshal(t, model))
		require.Equal(t, svm.Pair{First: svm.Rest, Later: 2}, model.Pairs()[2])
		got := decide(t, model, set.X)
		for class := range classes {
			binary, isClass := *set, make([]int, len(set.Weights))
			for row := class; row < len(isClass); row += classes {
				isClass[row] = 1
			}
			if binary.Labels, o.ClassWeights = dataset.NumericLabels(isClass), nil; class == 1 {
				o.ClassWeights = map[string]float64{"1": 2}
			}
			alone, _ := fit(t, &binary, o)
			for row, want := range outputs(t, alone, set.X) {
				require.InDelta(t, want, got.Values.Data[row*classes+class], 1e-3, o.Describe())
			}
		}
		for row, code := range got.Codes {
			require.EqualValues(t, floats.MaxIdx(got.Values.Row(row, nil).Value), code)
		}
		rows := model.SupportIndices()
		for class, count := range model.SupportByClass() {
			require.False(t, slices.ContainsFunc(rows[:count], func(row int32) bool { return int(row)%classes != class }))
			rows = rows[count:]
		}
		require.Empty(t, rows)
		require.ErrorContains(t, model.WriteLIBSVM(io.Discard), "one-vs-one")
	}
}

func TestOneVsRestHasProbabilitiesAndTunes(t *testing.T) {
	set := blobs(600, 3)
	for _, kernel := range []svm.Kernel{svm.Linear, svm.RBF} {
		scores := map[svm.Multiclass][]float64{}
		for _, scheme := range []svm.Multiclass{svm.OneVsOne, svm.OneVsRest} {
			o := svm.Options{Kernel: kernel, C: 10, Multiclass: scheme, Probability: true}
			model, _ := fit(t, set, o)
			p := probabilities(t, model, set.X)
			require.InDelta(t, 1, floats.Sum(p.Probabilities.Row(7, nil).Value), 1e-12)
			score, err := p.Score(set.Labels)
			require.NoError(t, err)
			scores[scheme] = []float64{score.LogLoss / 2}
			for _, metric := range []svm.Metric{svm.Accuracy, svm.AUC} {
				tuning, err := svm.Tune(t.Context(), set, o, svm.Search{Metric: metric})
				require.NoError(t, err)
				scores[scheme] = append(scores[scheme], tuning.Best().Score)
			}
		}
		require.InDeltaSlice(t, scores[svm.OneVsOne], scores[svm.OneVsRest], 0.04)
	}
}

func TestOneVsRestTakesMoreClassesThanPairsAllow(t *testing.T) {
	const classes = svm.MaxClasses + 1
	x, labels := &dataset.Sparse{Rows: classes, Cols: classes, Start: []int64{0}}, make([]int, classes)
	for class := range classes {
		x.Start, x.Index, x.Value, labels[class] = append(x.Start, int64(class+1)), append(x.Index, int32(class)), append(x.Value, 1), class
	}
	set := &dataset.Set{X: x, Labels: dataset.NumericLabels(labels)}
	_, _, err := svm.Fit(t.Context(), set, svm.Options{Kernel: svm.Linear})
	require.ErrorContains(t, err, "need Multiclass=ovr")

	model, _ := fit(t, set, svm.Options{Kernel: svm.Linear, Multiclass: svm.OneVsRest})
	p, err := mustRead(t, marshal(t, model)).Predict(t.Context(), x)
	require.NoError(t, err)
	score, err := p.Score(set.Labels)
	require.NoError(t, err)
	require.Equal(t, classes, score.Correct)
}

// On the line between two mirrored classes, float32 cannot tell which value is the greater.
func TestANearTieGoesByThePlainValues(t *testing.T) {
	x := &dataset.Dense[float64]{Rows: 3, Cols: 2, Data: []float64{-1.1, 0.3, 1.1, 0.3, 0, 9.7}}
	model, _ := fit(t, labelled(x, "a", "b", "c"), svm.Options{Gamma: 0.3, Multiclass: svm.OneVsRest, Tol: 1e-13})
	for _, offset := range []float64{-1e-9, 1e-9} {
		got := decide(t, model, &dataset.Dense[float64]{Rows: 1, Cols: 2, Data: []float64{offset, 0.1}})
		require.EqualValues(t, (1+math.Copysign(1, offset))/2, got.Codes[0])
	}
}
