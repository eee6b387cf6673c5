package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// slope is a table in which y is 1000 + 200x.
const slope = "x,y; 0,1000; 1,1200; 2,1400; 3,1600; 4,1800; 5,2000; 6,2200; 7,2400; 8,2600; 9,2800"

func TestRegression(t *testing.T) {
	inFolder(t, files{"line": slope, "new": "x; 20"})
	const fit = "fit line --type epsilon-svr --kernel linear --epsilon 0 --scale-target "
	got := object(t, fit+"--test line --model m")
	require.InDelta(t, 1, got["test_r2"], 1e-6)
	require.InDelta(t, 0, got["test_mse"], 1)
	require.NotContains(t, got, "test_accuracy")
	require.InDelta(t, 5000, number(t, strings.TrimSpace(succeeds(t, "predict new --model m").stdout)), 5)
	require.Equal(t, got["test_mse"], object(t, "predict line --model m")["mse"])
	require.Regexp(t, `(?s)7 rows, 1 feature\n.*epsilon 0, scaled target.*R² 1.0000 \(3 rows\)`, succeeds(t, fit+"--holdout 0.3").stdout)
	svmgpu(t, "predict new --model m --decision-values").failed(t, statusFailed, "no decision values")
}

func TestOneClass(t *testing.T) {
	inFolder(t, files{"train": "0 1:1; 0 1:2; 0 1:3; 0 1:4; 0 1:5", "test": "1 1:3; -1 1:40; 1 1:50; 1 1:3.1", "other": "7 1:3"})
	got := object(t, "fit train --type one-class --nu 0.6 -g 0.05 --test test --model m")
	require.Subset(t, got, map[string]any{"test_inliers": 0.5, "test_accuracy": 0.75})
	require.Equal(t, "1\n-1\n-1\n1\n", succeeds(t, "predict test --model m").stdout)
	require.NotContains(t, object(t, "predict other --model m"), "accuracy")
}

func TestWeights(t *testing.T) {
	inFolder(t, files{"train": "x,w,y; 0,1,<=5; 0,1,<=5; 0,5,>5; 9,0,none", "new": "x; 0"})
	for flags, want := range map[string]string{"": ">5\n", "--class-weight <=5=3,>5=1": "<=5\n"} {
		require.Equal(t, 3.0, object(t, "fit train --weight-column w --model m "+flags)["support_vectors"])
		require.Equal(t, want, succeeds(t, "predict new --model m").stdout)
	}
}

func TestProbabilitiesAreCSV(t *testing.T) {
	inFolder(t, files{"train": clouds(90, 3, 0)})
	succeeds(t, "fit train --probability --class-weight balanced --seed 3 --model m")
	require.Regexp(t, `^prediction,probability 0,probability 1,probability 2\n\d(,0\.\d+){3}\n`, succeeds(t, "predict train --model m --probability").stdout)
	require.InDelta(t, 0.5, object(t, "predict train --model m --probability")["log_loss"], 0.25)
	succeeds(t, "fit train --model m")
	svmgpu(t, "predict train --model m --probability").failed(t, statusFailed, "fitted with --probability")
}

func TestExport(t *testing.T) {
	inFolder(t, files{"pets": pets, "train": "1 0:1 1:5; -1 0:-1 1:5; 3 2:4"})
	succeeds(t, "fit train --type nu-svc --model m")
	succeeds(t, "export --format libsvm --output out m")
	require.Regexp(t, `(?s)^svm_type nu_svc\n.*label -1 1 3\n.* 0:-1 1:5 \n`, contentOf(t, "out"))
	require.Equal(t, "1\n-1\n3\n", succeeds(t, "predict train --model out").stdout)

	old := contentOf(t, "out")
	succeeds(t, "fit pets --model m")
	svmgpu(t, "export --output out m").failed(t, statusFailed, `"cat" is not one`)
	require.Equal(t, old, contentOf(t, "out"))
}

func TestPrecomputedWithAndWithoutSerialNumbers(t *testing.T) {
	// The linear kernel of 1, 2, 4 and 5, and that of 2.5 and 3.5 with them.
	inFolder(t, files{
		"serial": "1 0:4 1:5 2:10 3:20 4:25; -1 0:2 1:2 2:4 3:8 4:10; 1 0:3 1:4 2:8 3:16 4:20; -1 0:1 1:1 2:2 3:4 4:5",
		"plain":  "-1 1:1 2:2 3:4 4:5; -1 1:2 2:4 3:8 4:10; 1 1:4 2:8 3:16 4:20; 1 1:5 2:10 3:20 4:25",
		"test":   "-1 0:9 1:2.5 2:5 3:10 4:12.5; 1 0:9 1:3.5 2:7 3:14 4:17.5",
		"wrong":  "1 0:0.5 1:1; -1 0:2 2:1",
	})
	for _, train := range []string{"serial", "plain"} {
		succeeds(t, "fit --kernel precomputed --model m "+train)
		succeeds(t, "export --output out m")
		require.Regexp(t, `\nSV\n\S+ 0:2 \n-\S+ 0:3 \n$`, contentOf(t, "out"))
		for _, model := range []string{"m", "out"} {
			require.InDelta(t, -0.5, number(t, decisionValues(t, "test --model "+model)[1][1]), 1e-6)
		}
	}
	svmgpu(t, "fit wrong --kernel precomputed").failed(t, statusFailed, "serial number from 1 to 2, not 0.5")
	svmgpu(t, "fit plain --kernel precomputed --scale unit").failed(t, statusWrongCall, "--scale does not apply")
	svmgpu(t, "tune plain --kernel precomputed,rbf").failed(t, statusWrongCall, "cannot share a grid")
}
