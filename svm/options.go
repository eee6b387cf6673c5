package svm

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/internal/kernel"
	"github.com/svmgpu/svmgpu/solver"
)

// Kernel is a family of kernel functions.
type Kernel = kernel.Kind

// The kernel families.
const (
	RBF     = kernel.RBF     // exp(−Gamma·‖x−y‖²)
	Linear  = kernel.Linear  // x·y
	Poly    = kernel.Poly    // (Gamma·x·y + Coef0)^Degree
	Sigmoid = kernel.Sigmoid // tanh(Gamma·x·y + Coef0)
)

// GammaRule derives gamma from the training data, after any scaling.
type GammaRule int

// The rules for gamma.
const (
	GammaScale GammaRule = iota // 1/(features × the variance of all entries)
	GammaAuto                   // 1/features
)

// The values that stand in for zeros in [Options].
const (
	DefaultC      = 1.0
	DefaultDegree = 3
	DefaultTol    = 1e-3
)

// Progress describes a fit under way.
type Progress = solver.Progress

// Options controls [Fit]. The zero value is scikit-learn's SVC(), on every core
// of the CPU. Parameters that the kernel lacks are ignored.
type Options struct {
	Kernel Kernel
	// C is the cost of a margin violation; 0 means DefaultC.
	C float64
	// Gamma is the kernel's coefficient; 0 means that GammaRule gives it.
	Gamma     float64
	GammaRule GammaRule
	// Degree is the polynomial's power; 0 means DefaultDegree.
	Degree int
	Coef0  float64
	// Tol is the KKT violation under which training stops; 0 means DefaultTol.
	Tol float64
	// Scaling is fitted to the training rows, kept in the model, and applied to
	// the rows that it predicts.
	Scaling dataset.Scaling

	// Backend, Threads and Memory are as in [Resources].
	Backend Backend
	Threads int
	Memory  int64
	// MaxTime, if positive, ends training with the model reached by then, and
	// Report.Converged false.
	MaxTime time.Duration
	// Progress, if set, is called after each round from the goroutine that called Fit.
	Progress func(Progress)
}

// Validate reports an option that no data could satisfy. [Fit] calls it.
func (o Options) Validate() error {
	o = o.withDefaults()
	switch {
	case !o.Kernel.Valid():
		return fmt.Errorf("unknown %v", o.Kernel)
	case math.IsInf(o.C, 1):
		return errors.New("a hard margin (C = inf) is not available: use a large finite C")
	case !positive(o.C):
		return fmt.Errorf("the cost C must be positive, not %v", o.C)
	case o.Gamma != 0 && !positive(o.Gamma):
		return fmt.Errorf("gamma must be positive and finite, not %v", o.Gamma)
	case o.GammaRule != GammaScale && o.GammaRule != GammaAuto:
		return fmt.Errorf("unknown rule %d for gamma", o.GammaRule)
	case o.GammaRule != GammaScale && o.Gamma != 0:
		return errors.New("gamma has both a value and a rule")
	case o.Degree < 1 || o.Degree > math.MaxInt32:
		return fmt.Errorf("degree must be from 1 to %d, not %d", math.MaxInt32, o.Degree)
	case !finite(o.Coef0):
		return fmt.Errorf("coef0 must be finite, not %v", o.Coef0)
	case !positive(o.Tol):
		return fmt.Errorf("tol must be positive and finite, not %v", o.Tol)
	case o.MaxTime < 0:
		return fmt.Errorf("the time limit must be positive, not %v", o.MaxTime)
	}
	return o.resources().Validate()
}

func (o Options) withDefaults() Options {
	o.C = cmp.Or(o.C, DefaultC)
	o.Degree = cmp.Or(o.Degree, DefaultDegree)
	o.Tol = cmp.Or(o.Tol, DefaultTol)
	return o
}

func (o Options) resources() Resources {
	return Resources{Backend: o.Backend, Threads: o.Threads, Memory: o.Memory}
}

func finite(x float64) bool   { return math.Abs(x) <= math.MaxFloat64 }
func positive(x float64) bool { return x > 0 && finite(x) }
