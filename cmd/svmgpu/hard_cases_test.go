package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// testHardCases runs inputs of kinds that have broken other SVM tools.
func testHardCases(t *testing.T, backend string) {
	t.Helper()
	for name, test := range map[string]func(*testing.T, string){
		"cancellation":        testCancellation,
		"unscaled features":   testUnscaledFeatures,
		"very large C":        testVeryLargeC,
		"huge kernel values":  testHugeKernelValues,
		"near duplicates":     testNearDuplicates,
		"one far index":       testOneFarIndex,
		"little memory":       testLittleMemory,
		"label spellings":     testLabelSpellings,
		"index 0":             testIndexZero,
		"wider and narrower":  testWiderAndNarrower,
		"ordinary untidiness": testUntidiness,
		"identical rows":      testIdenticalRows,
		"slow convergence":    testSlowConvergence,
		"refusals":            testRefusals,
		"many classes":        testManyClasses,
		"no support vectors":  testNoSupportVectors,
		"zero weights":        testZeroWeights,
		"class weights":       testClassWeights,
		"most probable label": testMostProbableLabel,
		"batch dependence":    testBatchDependence,
		"tied votes":          testTiedVotes,
		"hard margin":         testHardMargin,
	} {
		t.Run(name, func(t *testing.T) { test(t, " --backend "+backend) })
	}
}

func TestHardCases(t *testing.T) { testHardCases(t, "cpu") }

func testCancellation(t *testing.T, on string) {
	inFolder(t, files{
		"four": "1 1:100000; 1 1:100001; -1 1:100003; -1 1:100004",
		"near": clouds(60, 2, 0), "far": clouds(60, 2, 1e6),
	})
	got := object(t, "fit four -g 1 --test four"+on)
	require.InEpsilon(t, -1.472251, got["objective"], 1e-5) // LIBSVM 3.37
	require.Equal(t, 1.0, got["test_accuracy"])

	near, far := object(t, "fit near -g 0.1 --test near"+on), object(t, "fit far -g 0.1 --test far"+on)
	require.InEpsilon(t, near["objective"], far["objective"], 1e-4)
	require.Equal(t, near["confusion"], far["confusion"])
}

func testUnscaledFeatures(t *testing.T, on string) {
	inFolder(t, files{"train": "0 1:0.1 2:100; 0 1:0.2 2:300; 1 1:0.8 2:150; 1 1:0.9 2:250"})
	require.Contains(t, succeeds(t, "fit train -g 0.25"+on).stderr, "--scale standard")
	require.Empty(t, succeeds(t, "fit train -g 0.25 --scale standard"+on).stderr)
}

func testVeryLargeC(t *testing.T, on string) {
	inFolder(t, files{"train": clouds(40, 2, 0)})
	const line = "fit train -c 100000 -g 0.001 --test train"
	got, exact := object(t, line+" --model m"+on), object(t, line+" --tol 1e-7"+on)
	require.InEpsilon(t, exact["objective"], got["objective"], 1e-4)
	require.Equal(t, exact["confusion"], got["confusion"])
	require.Equal(t, exact["confusion"], object(t, "predict train --model m"+on)["confusion"])
}

func testHugeKernelValues(t *testing.T, on string) {
	inFolder(t, files{"two": "0 1:1 2:100000; 1 1:2 2:100000", "hundreds": "0 1:98 2:101; 0 1:99 2:102; 1 1:102 2:99; 1 1:101 2:98"})
	for _, line := range []string{
		"two --test two --degree 2 -g 0.5",
		"hundreds --test hundreds --degree 30 -g 1",
		"hundreds --test hundreds --degree 100 -g 1",
	} {
		if r := svmgpu(t, "fit --json --kernel poly "+line+on); r.status == statusOK {
			require.Equal(t, 1.0, r.object(t)["test_accuracy"], line)
		} else {
			r.failed(t, statusFailed, "scale")
		}
	}
}

func testNearDuplicates(t *testing.T, on string) {
	random := rand.New(rand.NewPCG(1, 2))
	var text strings.Builder
	for range 200 {
		fmt.Fprintf(&text, "%d 1:%.9f\n", random.IntN(2), float64(random.IntN(3))+1e-6*random.Float64())
	}
	inFolder(t, files{"train": text.String()})
	if r := svmgpu(t, "fit train --kernel poly --degree 4 -c 100 --json"+on); r.status == statusOK {
		require.Less(t, r.object(t)["gap"], 1e-3)
	} else {
		r.failed(t, statusFailed, "gap")
	}
}

func testOneFarIndex(t *testing.T, on string) {
	inFolder(t, files{"train": strings.Repeat("0 1:1; 1 2:1; ", 10) + "1 2:1 2000000000:0.5"})
	for _, scale := range []string{"none", "unit", "maxabs"} {
		succeeds(t, "fit train -g 1 --memory 64MiB --model m --scale "+scale+on)
		require.Equal(t, 1.0, object(t, "predict train --memory 64MiB --model m"+on)["accuracy"])
	}
}

func testLittleMemory(t *testing.T, on string) {
	inFolder(t, files{"train": clouds(600, 3, 0)})
	roomy, tight := object(t, "fit train --test train"+on), object(t, "fit train --memory 20MiB --model m"+on)
	require.InEpsilon(t, roomy["objective"], tight["objective"], 1e-4)
	require.InDelta(t, roomy["test_accuracy"], object(t, "predict train --memory 20MiB --model m"+on)["accuracy"], 0.002)
}

func testLabelSpellings(t *testing.T, on string) {
	inFolder(t, files{"train": "+1 1:0; 1.0 1:0.1; 1.2 1:5; 1.2 1:5.1; 1.7 1:9; 1.7 1:9.1"})
	succeeds(t, "fit train --model m"+on)
	require.Equal(t, "+1\n+1\n1.2\n1.2\n1.7\n1.7\n", succeeds(t, "predict train --model m"+on).stdout)
}

func testIndexZero(t *testing.T, on string) {
	inFolder(t, files{"train": "1 0:1 1:5; -1 0:-1 1:5", "test": "1 1:5"})
	succeeds(t, "fit train --kernel linear --model m"+on)
	require.InDelta(t, 0, number(t, decisionValues(t, "test --model m"+on)[1][1]), 1e-4)
}

func testWiderAndNarrower(t *testing.T, on string) {
	inFolder(t, files{"train": "-1 1:1; 1 5:1", "narrow": "-1 1:1 3:0", "wide": "-1 1:1 9:2"})
	succeeds(t, "fit train -g 0.25 --model m"+on)
	// The intercept is 0 by symmetry, so a distance added to both terms is a factor.
	narrow, wide := decisionValues(t, "narrow --model m"+on)[1], decisionValues(t, "wide --model m"+on)[1]
	require.InDelta(t, math.Exp(-0.5)-1, number(t, narrow[1]), 1e-5)
	require.InDelta(t, math.Exp(-0.25*2*2)*number(t, narrow[1]), number(t, wide[1]), 1e-5)
}

func testUntidiness(t *testing.T, on string) {
	inFolder(t, files{"text": "# note\r\n-1\r\n1 qid:3 1:2 # note\r\n-1 2:0.1\r\n1 1:2.1\r\n\r\n", "table": "0 0 3; 0 0.1 3; 2 0 7; 2.1 0 7"})
	for _, name := range []string{"text", "table"} {
		require.Subset(t, object(t, "fit "+name+" --test "+name+on), map[string]any{"rows": 4.0, "features": 2.0, "test_accuracy": 1.0})
	}
}

func testIdenticalRows(t *testing.T, on string) {
	inFolder(t, files{"train": "0 1:3; 1 1:3; 0 1:3; 1 1:3"})
	got := object(t, "fit train"+on)
	require.Subset(t, got, map[string]any{"gamma": 1.0, "support_vectors": 4.0})
	require.InDelta(t, -4, got["objective"], 1e-5)
}

func testSlowConvergence(t *testing.T, on string) {
	inFolder(t, files{"train": clouds(100, 2, 300)})
	r := succeeds(t, "fit train --kernel linear -c 100 --max-time 1ns --json"+on)
	require.Equal(t, false, r.object(t)["converged"])
	require.Contains(t, r.stderr, "ended the fit at a gap of")
}

func testRefusals(t *testing.T, on string) {
	inFolder(t, files{
		"targets": clouds(500, 500, 0), "one": "7 1:1; 7 1:2", "lone": "0 1:0; 0 1:1; 1 1:2; 1 1:3; 2 1:9",
		"dot": "0 1:1; 1 1:0.5 2:. 3:1", "nan": "0 1:1; 1 1:nan", "inf": "0 1:1; 1 1:inf", "empty": "x,y,z; 1,2,a; 3,,b",
	})
	for line, cause := range map[string]string{
		"fit targets":            "regression",
		"fit one":                "only one class",
		"tune lone":              `the class "2" has one row`,
		"fit lone --probability": `the class "2" has one row`,
		"fit dot":                `dot: line 2.*\."`,
		"fit nan":                "nan: line 2.*nan",
		"fit inf":                "inf: line 2.*inf",
		"fit empty":              "empty: line 3, column 2 .*empty",
	} {
		svmgpu(t, line+on).failed(t, statusFailed, cause)
	}
}

func testManyClasses(t *testing.T, on string) {
	classes := 300
	if testing.Short() || strings.Contains(on, "cuda") { // The emulator is slow.
		classes = 20
	}
	var text strings.Builder
	for row := range 3 * classes {
		fmt.Fprintf(&text, "%d 1:%d\n", row/3, row/3*10+row%3)
	}
	inFolder(t, files{"train": text.String()})
	require.Equal(t, 1.0, object(t, "fit train -g 0.1 --memory 256MiB --test train"+on)["test_accuracy"])
}

func testNoSupportVectors(t *testing.T, on string) {
	inFolder(t, files{"train": "3 1:1; 3 1:2; 3 1:3; 3 1:4; 3 1:5"})
	require.Zero(t, object(t, "fit train --type epsilon-svr --model m"+on)["support_vectors"])
	require.Equal(t, strings.Repeat("3\n", 5), succeeds(t, "predict train --model m"+on).stdout)
}

func testZeroWeights(t *testing.T, on string) {
	inFolder(t, files{"all": "x,w,y; 5,0,a; 0,1,a; 9,1,c; 1,1,b", "kept": "x,y; 0,a; 1,b"})
	got := object(t, "fit all --weight-column w --class-weight c=0 --model m"+on)
	require.Equal(t, object(t, "fit kept"+on)["objective"], got["objective"])
	require.Subset(t, object(t, "inspect m"), map[string]any{"classes": []any{"a", "b"}, "support_indices": []any{1.0, 3.0}})
}

func testClassWeights(t *testing.T, on string) {
	// The classes coincide, so the weights alone decide every pair, and the rates the probabilities.
	inFolder(t, files{"train": strings.Repeat("a 1:1; b 1:1; c 1:1; ", 5), "new": "1:1"})
	for _, heavy := range []string{"a", "b", "c"} {
		succeeds(t, "fit train --model m --probability --class-weight "+heavy+"=9"+on)
		require.Equal(t, heavy+"\n", succeeds(t, "predict new --model m"+on).stdout)
		for _, probability := range csvOf(t, "predict new --model m --probability"+on)[1][1:] {
			require.InDelta(t, 1.0/3, number(t, probability), 0.01)
		}
	}
}

func testMostProbableLabel(t *testing.T, on string) {
	inFolder(t, files{"train": "a 1:0; a 1:1; b 1:0.9; b 1:2; c 1:1.9; c 1:3"})
	succeeds(t, "fit train --probability --model m"+on)
	records := csvOf(t, "predict train --probability --model m"+on)
	for _, record := range records[1:] {
		p := []float64{number(t, record[1]), number(t, record[2]), number(t, record[3])}
		require.Equal(t, records[0][1+slices.Index(p, slices.Max(p))], "probability "+record[0])
	}
}

func testBatchDependence(t *testing.T, on string) {
	const row = "1 1:1 2:0.5 4:-1"
	inFolder(t, files{"train": clouds(30, 2, 0), "alone": row, "last": clouds(1024, 2, 0) + row})
	succeeds(t, "fit train --model m"+on)
	alone, last := decisionValues(t, "alone --model m"+on)[1], decisionValues(t, "last --model m"+on)[1025]
	require.Equal(t, alone[0], last[0])
	require.InDelta(t, number(t, alone[1]), number(t, last[1]), 1e-5)
}

func testTiedVotes(t *testing.T, on string) {
	// At the origin only the intercepts count: 9 beats 5, 7 beats 9, and 5 beats 7.
	inFolder(t, files{
		"m": "svm_type c_svc; kernel_type linear; nr_class 3; total_sv 3; rho -1 1 -1; label 9 5 7; nr_sv 1 1 1; SV; " +
			"1 1 1:1; -1 1 1:2; -1 -1 1:3; ",
		"origin": "1:0",
	})
	require.Equal(t, "9\n", succeeds(t, "predict origin --model m"+on).stdout)
}

func testHardMargin(t *testing.T, on string) {
	inFolder(t, files{"apart": "0 1:-1; 0 1:0; 1 1:2; 1 1:3", "mixed": "0 1:0; 1 1:1; 0 1:2"})
	for _, solver := range []string{"smo", "pgd", "pgd --batch-size 4 --epochs 200"} {
		line := "fit --kernel linear -c inf --solver " + solver + on
		require.InDelta(t, -0.5, object(t, line+" apart")["objective"], 2e-3, solver)
		svmgpu(t, line+" mixed").failed(t, statusFailed, `"0" and "1" cannot be separated`)
	}
}
