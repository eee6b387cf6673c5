package cpu

import (
	"cmp"
	"context"
	"sync/atomic"

	"github.com/svmgpu/svmgpu/internal/parallel"
	"github.com/svmgpu/svmgpu/internal/simd"
	"github.com/svmgpu/svmgpu/internal/view"
)

// setCache is a working-set cache: it holds the kept variables' kernel values among themselves until the next
// round. There are two, so that a round can read the last round's while it fills the other.
type setCache[T simd.Float] struct {
	region[T]
	used atomic.Int64
}

func (w *workspace[T]) openSetCaches() error {
	if !w.worthCaching() {
		return nil
	}
	most := 0
	for _, p := range w.problems {
		n := min(len(p.Beta), w.limits.Size)
		most += n * n
	}
	most = min(most, int(w.saved)/2/view.Size[T]())
	return cmp.Or(w.setCaches[0].reserve(most), w.setCaches[1].reserve(most))
}

// swapSetCaches starts a round: setCaches[1] becomes the cache that the last round filled, and setCaches[0]
// an empty one.
func (w *workspace[T]) swapSetCaches() {
	w.setCaches[0], w.setCaches[1] = w.setCaches[1], w.setCaches[0]
	w.setCaches[0].used.Store(0)
}

// save returns a copy of t's values among the given indices, or nil if the cache is full. Computing them
// again gives the same bits, so it does not matter which problems find room.
func (s *setCache[T]) save(ctx context.Context, t *submatrix[T], indices []int32, threads int) ([]T, error) {
	n := len(indices)
	end := int(s.used.Add(int64(n * n)))
	if end > len(s.values) {
		return nil, nil
	}
	saved := s.values[end-n*n : end]
	// Most kept variables are kept again, so their indices come in consecutive runs, which are copied whole.
	// Once the runs average under minMeanRun, after a grace of a few, the rest are copied singly.
	const minMeanRun, graceRuns = 8, 8
	const rowsPerTask = 128 // enough copying to repay handing it to a thread
	type run struct{ from, to, length int }
	var runs []run
	singles := 0 // the first position that is copied singly
	for ; singles < n; singles += runs[len(runs)-1].length {
		length := 1
		for singles+length < n && indices[singles+length] == indices[singles]+int32(length) {
			length++
		}
		if runs = append(runs, run{int(indices[singles]), singles, length}); minMeanRun*(len(runs)-graceRuns) > singles {
			runs = runs[:len(runs)-1]
			break
		}
	}
	return saved, parallel.Ranges(ctx, threads, n, rowsPerTask, func(_, lo, hi int) {
		for r := lo; r < hi; r++ {
			from, to := t.values[int(indices[r])*t.stride:][:t.stride], saved[r*n:][:len(indices)]
			for _, run := range runs {
				copy(to[run.to:][:run.length], from[run.from:])
			}
			for c := singles; c < len(indices); c++ {
				to[c] = from[indices[c]]
			}
		}
	})
}
