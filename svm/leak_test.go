package svm_test

import (
	"bytes"
	"os"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/svmgpu/svmgpu/svm"
)

func TestAThousandFitsLeakNothing(t *testing.T) {
	set := blobs(24, 2)
	after := func(fits int) (goroutines, heap, mappings int) {
		for i := range fits {
			model, _ := fit(t, set, svm.Options{Solver: solvers[i%len(solvers)], Memory: 64 << 20})
			decide(t, model, set.X)
		}
		runtime.GC()
		runtime.GC() // The first only moves what the pools hold.
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		maps, _ := os.ReadFile("/proc/self/maps") // Only Linux has it.
		return runtime.NumGoroutine(), int(stats.HeapAlloc), bytes.Count(maps, []byte("\n"))
	}
	goroutines, heap, mappings := after(30)
	laterGoroutines, laterHeap, laterMappings := after(1000)
	require.LessOrEqual(t, laterGoroutines, goroutines+runtime.GOMAXPROCS(0))
	require.Less(t, laterHeap, heap+256<<10)
	require.Less(t, laterMappings, mappings+100)
}
