// Package device is the contract between the solvers and a backend: what a backend computes in one
// round, how its arithmetic is chosen, and how it is checked.
package device

import (
	"cmp"
	"context"
	"time"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/internal/operand"
	"github.com/svmgpu/svmgpu/solver"
	"github.com/svmgpu/svmgpu/solver/dual"
)

// Backend is a processor that can solve batches and evaluate their solutions.
type Backend interface {
	solver.Backend
	// Variants lists the backend's ways to compute kernel values. Those of one layout are in rising order
	// of precision, and within a precision the fastest is first. A variant listed after a more precise
	// one is also slower than it, and serves only as a fallback.
	Variants() []Variant
	// MaxSparseDensity is the share of non-zeros up to which sparse arithmetic wins.
	MaxSparseDensity() float64
	// HostBudget is the bytes of host memory that a job may use; zero means the default.
	HostBudget() int64
	// Multiplier takes in a matrix, which is of one of package dataset's types.
	Multiplier(ctx context.Context, x dataset.Matrix) (Multiplier, error)
}

// Variant is a backend fixed to one way of computing kernel values. The rows
// given to it are encoded in its format.
type Variant interface {
	Name() string
	Format() operand.Format
	// Fault says why the variant must not be used, or is nil.
	Fault() error
	// Train packs the groups' rows for a batch, which keeps nothing if gramCache is nil.
	Train(ctx context.Context, rows *operand.Rows, groups [][]int32, gramCache *dual.GramCache) (Workspace, error)
	// Predict packs the vectors of an expansion. The Table layout has no use for it.
	Predict(ctx context.Context, vectors *operand.Rows, sums []solver.Sum) (Predictor, error)
}

// Workspace holds a batch's rows, and the state of some of its problems.
type Workspace interface {
	// Admit returns how many of the first problems fit in memory together: at
	// least one, or an error.
	Admit(problems []dual.Problem) (int, error)
	// WorkingSet returns the sizes that suit the backend and its memory.
	WorkingSet() WorkingSet
	// Load replaces the problems held. It adds each state's Pending sum to its Gradient, and puts its
	// Kept variables in the first working set. It may hold and change the states until the next Load.
	Load(ctx context.Context, states []*dual.State) ([]Status, error)
	// Step runs one round for each task, and returns their statuses in order.
	// The tasks name distinct problems; one that a Step leaves out is finished.
	Step(ctx context.Context, tasks []Task) ([]Status, error)
	// Sync brings the states' Beta and Gradient up to date.
	Sync(ctx context.Context) error
	// Work returns the counts so far, except Rounds and Steps.
	Work() solver.Work
	Close()
}

// WorkingSet bounds the variables that one round optimises.
type WorkingSet struct {
	// Size is the most variables in a working set.
	Size int
	// NewVariables is the fewest that must enter the set to make a round worth its cost.
	NewVariables int
	// FullSetLimit, at most Size, is the size up to which a whole problem is its own working set.
	FullSetLimit int
	// Concurrency is how many problems the backend solves in about the time of one. A batch that
	// small gains nothing from warm starts, which make problems wait for each other.
	Concurrency int
	// Teams is how many problems can each have a team of processors for its steps.
	Teams int
	// Depth is the factor by which a round should lower its working set's gap. It is small where
	// steps cost much more than gradient updates. Zero leaves the choice to the solver.
	Depth float64
}

// MaxKept returns the most variables that leave the next round room for its new variables.
func (l WorkingSet) MaxKept() int { return l.Size - max(l.NewVariables, l.Size/4) }

// ForMethod returns the limits that hold for a method.
func (l WorkingSet) ForMethod(method Method) WorkingSet {
	if method != SMO {
		l.Size = min(l.Size, maxDescentSet)
	}
	return l
}

// Task is one round on one problem:
//
//  1. The working set is the variables kept from the last round and up to NewVariables others.
//     Those are divided equally among each side's I_up and I_low, and are the ones that
//     [dual.Violation] ranks highest. The ranking may be approximate, except for the first of each
//     list. With ViolatorsOnly, a backend may leave out any that are far from violating the KKT conditions.
//     Under a narrow kernel, it may then also draw the whole set from around the worst violators.
//  2. The Method runs on the set until its gap is under Tolerance, or for MaxSteps.
//  3. Every gradient is brought up to date.
//  4. The set's free variables are kept, or the Keep newest of them.
//
// To make a whole problem the working set, NewVariables is so large that each list could hold every
// variable, and Keep is zero. All the tasks of a round have the same Method.
type Task struct {
	Problem            int // an index into the loaded states
	Method             Method
	NewVariables, Keep int
	ViolatorsOnly      bool
	Tolerance          float64
	MaxSteps           int
	// Scale is the size of the kernel values, or of the gap if that is larger. Zero means 1.
	Scale float64

	// Team lets a backend take SMO steps on parts of the set at once, between those on the
	// whole. Only the latter count as steps. It is the same in all the tasks of a round.
	Team bool
	// SkipCache says that caching this problem's kernel values would not pay: it will probably end
	// within two rounds, and no other problem warm-starts from it.
	SkipCache bool
	// Deadline, if set, is when a backend may skip the steps that it has not begun.
	Deadline time.Time

	// For MiniBatchPG, the set is Members, and the fields from NewVariables to MaxSteps are zero.
	Members   []int32
	BatchSize int
	Rate      float64
}

// Method is a way to optimise a working set.
type Method int

// The methods. cuda/abi.cuh repeats the values.
const (
	// SMO is sequential minimal optimisation (Platt, 1998) with the second-order choice of
	// pairs of Fan, Chen and Lin (2005).
	SMO Method = iota
	// SpectralPG is spectral projected gradient (Birgin, Martínez and Raydan, 2000). It takes steps
	// from [dual.Project] on the whole set, at the rates of Barzilai and Borwein (1988). The objective
	// may rise in a step, as the method needs, but never to where the round began.
	SpectralPG
	// MiniBatchPG is mini-batch projected gradient. It takes one step on each BatchSize
	// consecutive variables, at the given Rate. The objective never rises.
	MiniBatchPG
)

// maxDescentSet is the most variables in a working set of SpectralPG or MiniBatchPG.
const maxDescentSet = 2048

// Status describes a problem after a round.
type Status struct {
	dual.ViolatingPair
	Kept    int
	Changed int
	Steps   int
}

// MinCurvature returns the floor on Kᵢᵢ + Kⱼⱼ − 2Kᵢⱼ in a step. It is LIBSVM's τ = 10⁻¹², times a Scale
// under 1: τ itself would shorten every step of a problem whose kernel values are tiny.
func (t Task) MinCurvature() float64 { return 1e-12 * min(1, max(cmp.Or(t.Scale, 1), 1e-280)) }

// Predictor evaluates sums. It is safe for concurrent use.
type Predictor interface {
	// Evaluate sets values[s*count+r] to sum s at row first+r of x, which has the
	// vectors' encoding.
	Evaluate(ctx context.Context, x *operand.Rows, first, count int, values []float64) error
	Close()
}
