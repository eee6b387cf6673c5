package parallel

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
)

func TestForVisitsEachIndexOnceWithExclusiveWorkers(t *testing.T) {
	const threads = 5
	for n := range 200 {
		visits := make([]int, n)
		var busy [threads]atomic.Bool
		err := For(t.Context(), threads, n, func(worker, i int) {
			if busy[worker].Swap(true) {
				t.Errorf("worker %d is in two calls", worker)
			}
			var inner atomic.Int64
			_ = Ranges(t.Context(), 3, 10, 4, func(_, lo, hi int) { inner.Add(int64(hi - lo)) })
			visits[i] += int(inner.Load())
			busy[worker].Store(false)
		})
		for i, count := range visits {
			if err != nil || count != 10 {
				t.Fatalf("index %d of %d got %d: %v", i, n, count, err)
			}
		}
	}
}

func TestForStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	var calls atomic.Int64
	err := For(ctx, 2, 1000, func(_, _ int) {
		calls.Add(1)
		cancel()
	})
	if !errors.Is(err, context.Canceled) || calls.Load() > 2 {
		t.Fatalf("%d calls, and %v", calls.Load(), err)
	}
}
