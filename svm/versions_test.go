package svm_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/svm"
)

// Every release must open this file, so it is never recorded again.
func TestVersion1StillOpens(t *testing.T) {
	model, err := svm.Load("testdata/version1.zip")
	require.NoError(t, err)
	got := decide(t, model, column(10, 20, 35))
	require.Equal(t, dataset.NewLabels([]string{"low", "mid", "top"}), got.Labels)
	// Three points give the lines through (−1, 1) at each pair of them.
	require.InDeltaSlice(t, []float64{-1, -1, -3, 1, 0, -1, 4, 1.5, 2}, got.Values.Data, 1e-4)
}

// Earlier builds saved these models, of every layout and type, which have these answers for
// the rows. Every release must give them, so they are never recorded again.
func TestEverySavedModelOpensWhole(t *testing.T) {
	checkSavedModels(t, "testdata/version1", 9)
	checkSavedModels(t, "testdata/version2", 2)
}

func checkSavedModels(t *testing.T, folder string, count int) {
	var recorded map[string]struct {
		Rows   string
		Labels []string
		Values []float64 // probabilities if the model has them, and otherwise its outputs
	}
	text, err := os.ReadFile(filepath.Join(folder, "answers.json"))
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(text, &recorded))
	require.Len(t, recorded, count)
	for name, want := range recorded {
		t.Run(name, func(t *testing.T) {
			file, err := os.ReadFile(filepath.Join(folder, name+".zip"))
			require.NoError(t, err)
			model, err := read(file)
			require.NoError(t, err)
			requireNothingLost(t, unzip(t, file), unzip(t, marshal(t, model)))

			set := readText(t, want.Rows, dataset.ReadOptions{Like: new(model.Schema())})
			got, err := model.Predict(t.Context(), set.X)
			require.NoError(t, err)
			values := outputs(t, model, set.X)
			if likely, err := model.Probabilities(t.Context(), set.X); err == nil {
				got, values = likely, likely.Probabilities.Data
			}
			require.InDeltaSlice(t, want.Values, values, 1e-4)
			for row, label := range want.Labels {
				require.Equal(t, label, got.Label(row))
			}
		})
	}
}

// requireNothingLost demands that a model saved again has all of its old arrays and fields.
func requireNothingLost(t *testing.T, old, saved members) {
	t.Helper()
	var oldFields, fields map[string]any
	require.NoError(t, json.Unmarshal(old["model.json"], &oldFields))
	require.NoError(t, json.Unmarshal(saved["model.json"], &fields))
	require.Subset(t, fields["schema"], oldFields["schema"])
	delete(oldFields, "schema")
	delete(old, "model.json")
	require.Subset(t, fields, oldFields)
	require.Subset(t, saved, old)
}
