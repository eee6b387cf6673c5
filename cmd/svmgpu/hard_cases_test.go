package main

import (
	"fmt"
	"math"
	"math/rand/v2"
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
	inFolder(t, files{"train": "+1 1:0; 1.0 1:0.1; 1.2 1:5; 1.20 1:5.1; 1.7 1:9; 1.7 1:9.1"})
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
