package dual

import (
	"time"

	"github.com/svmgpu/svmgpu/solver"
)

// Settings control a solve.
type Settings struct {
	// Tol is the gap under which a problem is solved. Unless Absolute is set, [State.MeasureTolerance]
	// adapts it to the scale of each problem.
	Tol      float64
	Absolute bool
	// MaxTime, if positive, ends the solve with what it has by then.
	MaxTime time.Duration
	// Threads limits the host's threads; zero means every core.
	Threads int
	// Progress, if set, is called after each round from the solving goroutine.
	Progress func(solver.Progress)
	// Trace, if set, is called likewise, and costs a copy of the state each time.
	Trace func(solver.TracePoint)
}

// Result is a solved batch.
type Result struct {
	Solutions  []Solution
	Precision  string  // the type of the kernel values
	Arithmetic string  // the variant that computed them
	AuditError float64 // the worst gradient error that the final audits found
	// WeightsOnly says that rounding keeps some solutions' coefficients from giving their Weights.
	WeightsOnly bool
	Work        solver.Work
}
