package parallel

import (
	"runtime"
	"sync/atomic"
	"time"
)

// Waking a sleeping thread takes as long as many a loop, above all in a virtual
// machine, and Go wakes them one after another. So a helper that has finished a
// loop watches for the next for a while before it ends.
const patience = time.Millisecond

var (
	idle    atomic.Int32 // watching helpers that no loop has claimed
	claimed = make(chan *loop, 64)
)

// recruit gives l a helper.
func recruit(l *loop) {
	if takeIdle() {
		claimed <- l
	} else {
		go serve(l)
	}
}

func takeIdle() bool {
	for {
		if n := idle.Load(); n == 0 || idle.CompareAndSwap(n, n-1) {
			return n > 0
		}
	}
}

func serve(l *loop) {
	receive := func() bool {
		select {
		case l = <-claimed:
			return true
		default:
			return false
		}
	}
	for {
		l.help()
		l = nil
		idle.Add(1)
		if spin(receive) {
			continue
		}
		if takeIdle() {
			return
		}
		l = <-claimed // a loop has just claimed the last idle helper
	}
}

// spin polls until done reports true or patience runs out, and says which. It lets
// other goroutines run meanwhile.
func spin(done func() bool) bool {
	for start := time.Now(); time.Since(start) < patience; runtime.Gosched() {
		for pause := time.Now(); time.Since(pause) < 10*time.Microsecond; {
			if done() {
				return true
			}
		}
	}
	return false
}
