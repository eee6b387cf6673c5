// Package parallel spreads loops over goroutines.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// Workers resolves a thread count, where zero means every core.
func Workers(threads int) int {
	if threads > 0 {
		return threads
	}
	return runtime.GOMAXPROCS(0)
}

// For calls body once for each i in [0, n), handing indices out in order. Calls
// that overlap in time have distinct worker numbers, all under Workers(threads).
// Once ctx is done it starts no more calls, and returns ctx's error.
func For(ctx context.Context, threads, n int, body func(worker, i int)) error {
	var next atomic.Int64
	work := func(worker int) {
		for ctx.Err() == nil {
			i := int(next.Add(1)) - 1
			if i >= n {
				return
			}
			body(worker, i)
		}
	}
	var helpers sync.WaitGroup
	for worker := 1; worker < min(Workers(threads), n); worker++ {
		helpers.Go(func() { work(worker) })
	}
	work(0)
	helpers.Wait()
	return ctx.Err()
}

// Ranges is For over consecutive ranges [lo, hi) of at most grain indices. The
// ranges do not depend on the thread count.
func Ranges(ctx context.Context, threads, n, grain int, body func(worker, lo, hi int)) error {
	return For(ctx, threads, (n+grain-1)/grain, func(worker, i int) {
		body(worker, i*grain, min(n, (i+1)*grain))
	})
}
