package svm_test

import (
	"context"
	"math"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/svmgpu/svmgpu/cpu"
	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/svm"
)

func TestRowsPredictTheSameAloneAndTogether(t *testing.T) {
	set := blobs(1025, 3)
	model, _ := fit(t, set, svm.Options{})
	fresh, err := read(marshal(t, model))
	require.NoError(t, err)
	together := decide(t, model, set.X)

	rows := []int32{0, 1, 511, 512, 513, 1023, 1024}
	alone := make([]*svm.Predictions, len(rows))
	var callers errgroup.Group
	for k := range rows {
		callers.Go(func() (err error) {
			alone[k], err = fresh.DecisionValues(t.Context(), set.X.Take(rows[k:k+1]))
			return err
		})
	}
	require.NoError(t, callers.Wait())
	for k, row := range rows {
		require.Equal(t, together.Label(int(row)), alone[k].Label(0))
		require.InDeltaSlice(t, together.Values.Row(int(row), nil).Value, alone[k].Values.Data, 1e-4)
	}
}

func TestPredictorUsesItsBackend(t *testing.T) {
	set := blobs(60, 3)
	model, _ := fit(t, set, svm.Options{})
	backend := cpu.New(cpu.Options{Threads: 1})
	predictor, err := model.Predictor(svm.Resources{Backend: backend})
	require.NoError(t, err)
	defer predictor.Close()
	require.Same(t, backend, predictor.Backend())
	got, err := predictor.Predict(t.Context(), set.X)
	require.NoError(t, err)
	require.Equal(t, decide(t, model, set.X).Codes, got.Codes)
	require.Nil(t, got.Values)
}

func TestPredictChecksItsInput(t *testing.T) {
	model, _ := fit(t, labelled(column(0, 1), "a", "b"), svm.Options{})
	for want, x := range map[string]dataset.Matrix{
		"no matrix":       nil,
		"must be finite":  column(math.Inf(1)),
		"have 2 features": &dataset.Dense[float64]{Rows: 1, Cols: 2, Data: []float64{1, 2}},
	} {
		_, err := model.Predict(t.Context(), x)
		require.ErrorContains(t, err, want)
	}
	require.Empty(t, decide(t, model, column()).Codes)

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := model.Predict(ctx, column(1))
	require.ErrorIs(t, err, context.Canceled)

	_, err = new(svm.Model).Predict(t.Context(), column(1))
	require.ErrorContains(t, err, "empty")
}

func TestDecisionValuesRespectTheBudget(t *testing.T) {
	model, _ := fit(t, blobs(120, 40), svm.Options{})
	predictor, err := model.Predictor(svm.Resources{Memory: 16 << 20})
	require.NoError(t, err)
	_, err = predictor.DecisionValues(t.Context(), blobs(5000, 40).X)
	require.ErrorContains(t, err, "5000 rows and 780 pairs")
}

func TestScoreMatchesLabelsByValue(t *testing.T) {
	p := &svm.Predictions{Labels: dataset.NewLabels([]string{"-1", "+1", "+1", "+1", "-1"})}
	score, err := p.Score(dataset.NewLabels([]string{"-1.0", "1", "-1", "1e0", "7"}))
	require.NoError(t, err)
	require.Equal(t, &svm.Score{Rows: 5, Correct: 3, Unseen: 1, Confusion: [][]int{{1, 1}, {0, 2}}}, score)
	require.InDelta(t, 0.6, score.Accuracy(), 1e-15)

	for want, truth := range map[string]dataset.Labels{
		"no labels":      {},
		"1 labels for 5": dataset.NewLabels([]string{"1"}),
		"label code 4":   {Names: []string{"1"}, Codes: []int32{0, 0, 4, 0, 0}},
	} {
		_, err = p.Score(truth)
		require.ErrorContains(t, err, want)
	}
}

// 95 classes make enough pairs for the threads to share the sums, and not the rows.
func TestManyPairsAreTheirTwoClassModels(t *testing.T) {
	const classes = 95
	set, o := blobs(3*classes, classes), svm.Options{Gamma: 9, C: 5, Tol: 1e-6}
	model, _ := fit(t, set, o)
	got := decide(t, model, set.X)
	for p, pair := range model.Pairs() {
		if p%500 != 0 {
			continue
		}
		alone, _ := fit(t, set.Take(rowsWhere(3*classes, func(row int) bool { return row%classes == pair.First || row%classes == pair.Later })), o)
		for row, want := range outputs(t, alone, set.X) {
			require.InDelta(t, want, got.Values.Row(row, nil).Value[p], 1e-4)
		}
	}
}
