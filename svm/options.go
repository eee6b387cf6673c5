package svm

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/diag"
	"github.com/svmgpu/svmgpu/internal/kernel"
	"github.com/svmgpu/svmgpu/internal/numeric"
	"github.com/svmgpu/svmgpu/solver"
	"github.com/svmgpu/svmgpu/svm/internal/trained"
)

// Type is a formulation of the support vector machine. Its methods IsClassifier and
// IsRegressor tell what it predicts. As text it is a name such as "c-svc".
type Type = trained.Type

// The formulations.
const (
	CSVC       = trained.CSVC       // classification, where C prices a margin violation
	NuSVC      = trained.NuSVC      // classification, where Nu bounds the share of margin violations
	OneClass   = trained.OneClass   // novelty detection, where Nu bounds the share of outliers
	EpsilonSVR = trained.EpsilonSVR // regression, where errors under Epsilon cost nothing
	NuSVR      = trained.NuSVR      // regression, where Nu bounds the share of errors that cost
)

// Kernel is a family of kernel functions. As text it is a name such as "rbf".
type Kernel = kernel.Kind

// The kernel families.
const (
	RBF     = kernel.RBF     // exp(−Gamma·‖x−y‖²)
	Linear  = kernel.Linear  // x·y
	Poly    = kernel.Poly    // (Gamma·x·y + Coef0)^Degree
	Sigmoid = kernel.Sigmoid // tanh(Gamma·x·y + Coef0)
	// Precomputed takes rows of kernel values, with a column for each training row.
	Precomputed = kernel.Precomputed
)

// The values that stand in for zeros in [Options].
const (
	DefaultC       = 1.0
	DefaultNu      = 0.5
	DefaultEpsilon = 0.1
	DefaultDegree  = 3
	DefaultTol     = 1e-3
)

// Progress describes a fit under way.
type Progress = solver.Progress

// TracePoint describes the solver's state at one moment of a fit.
type TracePoint = solver.TracePoint

// Options controls [Fit]. The zero value is scikit-learn's SVC(), on every core
// of the CPU. Parameters that the type or the kernel lacks are ignored.
type Options struct {
	Type Type
	// C is the cost of a margin violation; 0 means DefaultC. Infinity is a hard
	// margin, and an error for classes that the kernel cannot separate.
	C float64
	// Nu, up to 1, bounds the share of margin violations from above and that of
	// support vectors from below; 0 means DefaultNu.
	Nu float64
	// Epsilon is the largest error that costs nothing; nil means DefaultEpsilon.
	Epsilon *float64
	// Multiclass is how a classifier tells more than two classes apart.
	Multiclass Multiclass

	// The next three apply to CSVC and EpsilonSVR with the linear kernel. LinearSVC's problem has
	// SquaredHinge, OneVsRest and an InterceptScale of 1.
	Loss Loss
	// InterceptScale, if positive, penalises the intercept as the weight of one more feature, which has
	// this value in every row.
	InterceptScale float64
	// NoIntercept fixes the intercept at zero.
	NoIntercept bool

	Kernel Kernel
	// Gamma is the kernel's coefficient; 0 means GammaFactor times what GammaRule
	// gives, where a factor of 0 means 1.
	Gamma       float64
	GammaRule   GammaRule
	GammaFactor float64
	// Degree is the polynomial's power; 0 means DefaultDegree.
	Degree int
	Coef0  float64

	Solver Solver
	// Recipe, if set, replaces PGD's own choice of batches and steps.
	Recipe *Recipe
	// Tol is the KKT violation under which training stops; 0 means DefaultTol. It is scaled
	// for a problem whose values are very small or very large: see Report.Tolerance.
	Tol float64

	// Scaling is fitted to the training rows, kept in the model, and applied to
	// the rows that it predicts.
	Scaling dataset.Scaling
	// ScaleTarget standardises a regression's target, so that C, Epsilon and Tol
	// are in its deviations. Predictions are in the original units.
	ScaleTarget bool

	// ClassWeights multiplies the weights of the named classes' rows. Balanced
	// instead gives every class the same total weight.
	ClassWeights map[string]float64
	Balanced     bool
	// Probability calibrates a classifier for [Predictor.Probabilities].
	Probability bool
	// Seed decides every random choice, such as the calibration's folds.
	Seed uint64

	// Backend, Threads and Memory are as in [Resources].
	Backend Backend
	Threads int
	Memory  int64
	// MaxTime, if positive, ends training with the model reached by then, and
	// Report.Converged false.
	MaxTime time.Duration
	// Progress, if set, is called after each round from the goroutine that called Fit.
	Progress func(Progress)
	// Trace is called likewise, or after each of a Recipe's epochs. It slows a GPU,
	// whose state it fetches each time.
	Trace func(TracePoint)
}

// Validate reports an option that no data could satisfy. [Fit] calls it.
func (o Options) Validate() error {
	o = o.withDefaults()
	return cmp.Or(o.validateParameters(), o.GammaSetting().validate(), o.validateHardMargin(),
		o.validateExtras(), o.validateSolver(), o.validateForm(), o.resources().Validate())
}

func (o Options) validateParameters() error {
	switch {
	case !trained.TypeNames.Has(o.Type):
		return diag.Type.Wrap(fmt.Errorf("unknown %v", o.Type))
	case !o.Kernel.Valid():
		return diag.Kernel.Wrap(fmt.Errorf("unknown %v", o.Kernel))
	case !(o.C > 0):
		return diag.C.Wrap(fmt.Errorf("the cost C must be positive, not %v", o.C))
	case !positive(o.Nu) || o.Nu > 1:
		return diag.Nu.Wrap(fmt.Errorf("nu must be above 0 and at most 1, not %v", o.Nu))
	case !nonNegative(*o.Epsilon):
		return diag.Epsilon.Wrap(fmt.Errorf("epsilon must be finite and not negative, not %v", *o.Epsilon))
	case o.Degree < 1 || o.Degree > math.MaxInt32:
		return diag.Degree.Wrap(fmt.Errorf("degree must be from 1 to %d, not %d", math.MaxInt32, o.Degree))
	case !numeric.Finite(o.Coef0):
		return diag.Coef0.Wrap(fmt.Errorf("coef0 must be finite, not %v", o.Coef0))
	case !positive(o.Tol):
		return diag.Tol.Wrap(fmt.Errorf("tol must be positive and finite, not %v", o.Tol))
	case o.MaxTime < 0:
		return diag.MaxTime.Wrap(fmt.Errorf("the time limit must be positive, not %v", o.MaxTime))
	}
	return nil
}

// validateExtras checks the options that only some models take.
func (o Options) validateExtras() error {
	switch {
	case !multiclassNames.Has(o.Multiclass):
		return diag.Multiclass.Wrap(fmt.Errorf("unknown %v", o.Multiclass))
	case o.Multiclass != OneVsOne && !o.Type.IsClassifier():
		return diag.Multiclass.Errorf("does not apply to %v", o.Type)
	case o.Probability && !o.Type.IsClassifier():
		return diag.Probability.Errorf("does not apply to %v", o.Type)
	case (o.Balanced || len(o.ClassWeights) > 0) && !o.Type.IsClassifier():
		return diag.ClassWeights.Errorf("does not apply to %v", o.Type)
	case o.ScaleTarget && !o.Type.IsRegressor():
		return diag.ScaleTarget.Errorf("does not apply to %v", o.Type)
	case o.Scaling != dataset.None && o.Kernel == Precomputed:
		return diag.Scaling.Errorf("does not apply to the precomputed kernel")
	case o.Balanced && len(o.ClassWeights) > 0:
		return diag.ClassWeights.Wrap(errors.New("the class weights are both balanced and given"))
	}
	for _, name := range slices.Sorted(maps.Keys(o.ClassWeights)) {
		if err := checkWeight(o.ClassWeights[name]); err != nil {
			return diag.ClassWeights.Wrap(fmt.Errorf("the weight of the class %q %w", name, err))
		}
	}
	return nil
}

func (o Options) withDefaults() Options {
	o.C = cmp.Or(o.C, DefaultC)
	o.Nu = cmp.Or(o.Nu, DefaultNu)
	o.Epsilon = new(*cmp.Or(o.Epsilon, new(DefaultEpsilon)))
	o.Degree = cmp.Or(o.Degree, DefaultDegree)
	o.Tol = cmp.Or(o.Tol, DefaultTol)
	return o
}

func (o Options) resources() Resources {
	return Resources{Backend: o.Backend, Threads: o.Threads, Memory: o.Memory}
}

func positive(x float64) bool    { return x > 0 && numeric.Finite(x) }
func nonNegative(x float64) bool { return x >= 0 && numeric.Finite(x) }
