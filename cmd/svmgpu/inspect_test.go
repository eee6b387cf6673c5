package main

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestInspectALinearModel(t *testing.T) {
	inFolder(t, files{"train": "x,kind; 50,2; 30,2; 10,1; 0,1"})
	succeeds(t, "fit train --solver qp --kernel linear -c inf --scale minmax --model m")
	got := object(t, "inspect m")
	require.Subset(t, got, map[string]any{
		"classes": []any{"1", "2"}, "support_indices": []any{2.0, 1.0}, "support_by_class": []any{1.0, 1.0},
		"parameters": map[string]any{"kernel": "linear", "C": "inf"},
	})
	require.InDeltaSlice(t, []float64{0.1}, got["weights"].([]any)[0], 1e-9)
	require.InDeltaSlice(t, []float64{-2}, got["intercepts"], 1e-9)
	require.Regexp(t, `(?s)C inf.*1 in class 1: row 2\n.*1 vs 2: b = -2, margin 0.2\n +w = 0.1\n`, succeeds(t, "inspect m").stdout)
}

func TestInspectOtherModels(t *testing.T) {
	inFolder(t, files{"train": clouds(30, 3, 0), "flat": "3 1:1; 3 1:2", "far": "0 1:1; 1 2000000000:1", "same": "0 1:1; 1 1:1"})
	succeeds(t, "fit train -g 1 --model m")
	succeeds(t, "export m --output imported")
	own, imported := object(t, "inspect m"), object(t, "inspect imported")
	require.NotContains(t, own, "weights")
	require.Subset(t, imported, map[string]any{
		"parameters": map[string]any{"kernel": "rbf", "gamma": 1.0}, "support_indices": []any{}, "support_by_class": own["support_by_class"],
	})

	for line, want := range map[string]map[string]any{
		"flat --type epsilon-svr": {"weights": []any{[]any{0.0}}, "intercepts": []any{3.0}},
		"far --solver qp":         {"weights": []any{[]any{-1.0, 1.0}}, "weight_columns": []any{0.0, 1999999999.0}},
		"same":                    {"margins": []any{nil}},
	} {
		succeeds(t, "fit --kernel linear --model m "+line)
		require.Subset(t, object(t, "inspect m"), want, line)
		require.Contains(t, succeeds(t, "inspect m").stdout, "w = ", line)
	}
}
