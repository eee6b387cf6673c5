package svm

import (
	"fmt"

	"github.com/svmgpu/svmgpu/diag"
	"github.com/svmgpu/svmgpu/internal/enum"
	"github.com/svmgpu/svmgpu/solver/linear"
)

// Loss is how a row's cost grows with its violation of the margin, or of a regression's Epsilon. As text it
// is "hinge" or "squared-hinge".
type Loss int

// The losses.
const (
	Hinge        Loss = iota // in proportion, as in LIBSVM
	SquaredHinge             // with its square, as in scikit-learn's LinearSVC; for the linear kernel only
)

var lossNames = enum.New[Loss]("loss", []string{Hinge: "hinge", SquaredHinge: "squared-hinge"})

// String returns the loss's name.
func (l Loss) String() string { return lossNames.Of(l) }

// MarshalText returns the loss's name.
func (l Loss) MarshalText() ([]byte, error) { return []byte(l.String()), nil }

// UnmarshalText reads a loss's name in any letter case.
func (l *Loss) UnmarshalText(text []byte) (err error) {
	*l, err = lossNames.Parse(string(text))
	return err
}

// form returns the options that only the linear solver has.
func (o Options) form() linear.Form {
	return linear.Form{Squared: o.Loss == SquaredHinge, Penalised: o.InterceptScale > 0 || o.NoIntercept, InterceptScale: o.InterceptScale}
}

func (o Options) validateForm() error {
	option, setting := diag.Loss, diag.Loss.Is(o.Loss)
	if o.Loss == Hinge {
		if option = diag.InterceptScale; o.NoIntercept {
			option = diag.NoIntercept
		}
		setting = diag.Setting{Option: option}
	}
	switch {
	case !lossNames.Has(o.Loss):
		return diag.Loss.Wrap(fmt.Errorf("unknown %v", o.Loss))
	case !nonNegative(o.InterceptScale) || o.InterceptScale > 0 && !positive(o.InterceptScale*o.InterceptScale):
		return diag.InterceptScale.Errorf("must be zero, or positive with a square that float64 holds, not %v", o.InterceptScale)
	case o.NoIntercept && o.InterceptScale > 0:
		return diag.InterceptScale.Errorf("does not apply with %v", diag.NoIntercept)
	case o.form() == linear.Form{}:
	case !o.suitsLinearSolver():
		return option.Wrap(diag.Errorf("%v applies only to c-svc and epsilon-svr with %v", setting, diag.Kernel.Is(Linear)))
	case o.HardMargin():
		return option.Wrap(diag.Errorf("%v does not apply to a hard margin (%v)", setting, diag.C.Is("inf")))
	case o.Solver != Auto && o.Solver != LinearSolver:
		return option.Wrap(diag.Errorf("%v needs %v, not %v", setting, diag.Solver.Is(LinearSolver), o.Solver))
	}
	return nil
}
