package svm

import (
	"cmp"
	"fmt"

	"github.com/svmgpu/svmgpu/diag"
	"github.com/svmgpu/svmgpu/internal/enum"
	"github.com/svmgpu/svmgpu/solver/decomposition"
)

// Solver is a method of training. docs/solvers.md compares them.
type Solver int

// The solvers.
const (
	Auto         Solver = iota // LinearSolver or SMO, whichever suits the kernel and the data
	SMO                        // sequential minimal optimisation
	PGD                        // projected gradient descent, for all but the nu types
	QP                         // an interior-point method, for small problems on the CPU
	LinearSolver               // methods that keep the weights, for CSVC and EpsilonSVR with the linear kernel
)

var solverNames = enum.New[Solver]("solver", []string{Auto: "auto", SMO: "smo", PGD: "pgd", QP: "qp", LinearSolver: "linear"})

// String returns the solver's name, in lower case.
func (s Solver) String() string { return solverNames.Of(s) }

// MarshalText returns the solver's name.
func (s Solver) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads a solver's name in any letter case.
func (s *Solver) UnmarshalText(text []byte) (err error) {
	*s, err = solverNames.Parse(string(text))
	return err
}

// The values that stand in for zeros in a [Recipe].
const (
	DefaultBatchSize = 2
	DefaultRate      = 1.0
	DefaultEpochs    = 20
)

// Recipe makes [PGD] the textbook's mini-batch method, which stops after its epochs
// whether or not it has converged. Options.Seed shuffles the rows.
type Recipe struct {
	// BatchSize is the variables in a step, two or more.
	BatchSize int
	// Rate is the learning rate. A step that would raise the objective is shortened.
	Rate   float64
	Epochs int
	// Threshold is the α at or under which a support vector is dropped at the end; 0
	// means 0.001, scaled down by the largest α if that is under 1.
	Threshold float64
}

func (r Recipe) seeded(seed uint64) decomposition.Recipe {
	return decomposition.Recipe{
		BatchSize: cmp.Or(r.BatchSize, DefaultBatchSize), Rate: cmp.Or(r.Rate, DefaultRate),
		Epochs: cmp.Or(r.Epochs, DefaultEpochs), Threshold: r.Threshold, Seed: seed,
	}
}

func (r Recipe) validate() error {
	switch {
	case r.BatchSize < 0 || r.BatchSize == 1:
		return diag.BatchSize.Errorf("must be at least 2, not %d", r.BatchSize)
	case !nonNegative(r.Rate):
		return diag.Rate.Errorf("must be positive and finite, not %v", r.Rate)
	case r.Epochs < 0:
		return diag.Epochs.Errorf("must be positive, not %d", r.Epochs)
	case !nonNegative(r.Threshold):
		return diag.Threshold.Errorf("must be finite and not negative, not %v", r.Threshold)
	}
	return nil
}

func (o Options) suitsLinearSolver() bool {
	return o.Kernel == Linear && (o.Type == CSVC || o.Type == EpsilonSVR)
}

func (o Options) validateSolver() error {
	switch {
	case !solverNames.Has(o.Solver):
		return diag.Solver.Wrap(fmt.Errorf("unknown %v", o.Solver))
	case o.Solver == PGD && (o.Type == NuSVC || o.Type == NuSVR):
		return diag.Solver.Errorf("pgd does not apply to %v: use smo or qp", o.Type)
	case o.Solver == QP && o.Backend != nil && o.Backend.Name() != "cpu":
		return diag.Solver.Errorf("qp runs only on the CPU, not on %s", o.Backend.Name())
	case o.Solver == LinearSolver && !o.suitsLinearSolver():
		return diag.Solver.Errorf("linear applies only to c-svc and epsilon-svr with %v", diag.Kernel.Is(Linear))
	case o.Recipe == nil:
		return nil
	case o.Solver != PGD:
		return diag.Solver.Wrap(diag.Errorf("%v, %v, %v and %v need %v", diag.BatchSize, diag.Rate, diag.Epochs, diag.Threshold, diag.Solver.Is(PGD)))
	}
	return o.Recipe.validate()
}
