package main

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTuneRefitsTheBestPoint(t *testing.T) {
	inFolder(t, files{"train": clouds(90, 3, 0)})
	got := object(t, "tune train --kernel linear,rbf -c 0.001,1 -g 0.5xscale,30 --folds 3 --metric f1 --test train --model tuned")
	require.Subset(t, got, map[string]any{"metric": "f1", "folds": 3.0})
	require.Contains(t, got, "tune_seconds")
	require.Contains(t, got, "test_accuracy")
	require.Len(t, got["points"], 6)
	require.Contains(t, got["points"], got["best"])

	best, flags := got["best"].(map[string]any), ""
	for _, point := range got["points"].([]any) {
		require.GreaterOrEqual(t, best["score"], point.(map[string]any)["score"])
	}
	for name, value := range best {
		if name != "score" && name != "fold_scores" {
			flags += fmt.Sprintf(" --%s %v", name, value)
		}
	}
	succeeds(t, "fit train --model fitted"+flags)
	require.Equal(t, contentOf(t, "fitted"), contentOf(t, "tuned"))
}

func TestTuneHasADefaultGrid(t *testing.T) {
	inFolder(t, files{"train": clouds(40, 2, 0), "line": slope})
	for flags, points := range map[string]int{"": 12, "--kernel linear": 4, "-c 1": 1, "--type nu-svc": 12} {
		require.Len(t, object(t, "tune train "+flags)["points"], points, flags)
	}
	require.Equal(t, "r2", object(t, "tune line --type nu-svr")["metric"])
}

func TestTuneMarksFailedPoints(t *testing.T) {
	inFolder(t, files{"train": "x,site,y; 0,p,a; 1,q,a; 5,p,b; 6,q,b; 7,p,b; 8,q,b"})
	const line = "tune train --group-column site --folds 2 --type nu-svc --nu 0.9,0.5"
	require.Regexp(t, `(?s)\n +1 +100.00% +0.00% +rbf +0.5 +scale\n +2 +failed +rbf +0.9 .*Failed +2: nu 0.9 is infeasible`, succeeds(t, line).stdout)
	failed := object(t, line)["points"].([]any)[0].(map[string]any)
	require.Nil(t, failed["score"])
	require.Contains(t, failed["error"], "infeasible")
}

func TestTuneDrawsAHeatMap(t *testing.T) {
	inFolder(t, files{"train": clouds(40, 2, 0)})
	succeeds(t, "tune train --kernel linear,rbf -c 0.5,7 -g 0.25xscale,3 --plot grid.svg")
	for _, label := range []string{"kernel, gamma", "linear", "rbf, 0.25xscale", "rbf, 3", "0.5", "7"} {
		require.Contains(t, contentOf(t, "grid.svg"), ">"+label+"<")
	}
}
