package svm

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/internal/kernel"
	"github.com/svmgpu/svmgpu/solver"
)

// Report describes a finished fit.
type Report struct {
	Backend, Device string
	// Precision is the type of the kernel values, and Arithmetic the backend's
	// variant that computed them.
	Precision, Arithmetic string
	// Objective is the dual objective, as a minimum, summed over the pairs.
	Objective float64
	// Gap is the worst KKT violation.
	Gap float64
	// Converged is false only if Options.MaxTime ended the fit.
	Converged bool
	// AuditError is the worst error among the gradients that were recomputed in float64.
	AuditError float64
	// ScaleTime is the time spent on Options.Scaling, and FitTime all the rest.
	ScaleTime, FitTime time.Duration
	Work               solver.Work
}

// Fit trains a classifier on a labelled set. It does not change the set, and the
// model holds none of its rows. If ctx ends, Fit returns its error.
func Fit(ctx context.Context, set *dataset.Set, o Options) (*Model, *Report, error) {
	started := time.Now()
	if err := o.Validate(); err != nil {
		return nil, nil, err
	}
	o = o.withDefaults()
	if err := checkSet(set); err != nil {
		return nil, nil, err
	}
	groups, err := groupByClass(set.Labels)
	if err != nil {
		return nil, nil, err
	}
	spare, err := o.resources().spare(set.X.Size())
	if err != nil {
		return nil, nil, err
	}

	scaling := time.Now()
	scaler, x, err := fitScaling(ctx, set.X, o.Scaling, dataset.ScaleOptions{Threads: o.Threads, Memory: spare})
	if err != nil {
		return nil, nil, err
	}
	scaleTime := time.Since(scaling)
	spare = max(leastWorkBytes, spare-addedBytes(set.X, x))

	deriving := time.Now()
	function, err := o.kernelFor(ctx, x)
	if err != nil {
		return nil, nil, err
	}
	gammaTime := time.Since(deriving)

	backend := o.resources().backend(spare)
	batch := &solver.Batch{X: x, Kernel: function, Groups: groups, Problems: oneAgainstOne(groups, o.C)}
	result, err := solver.SMO(ctx, backend, batch,
		solver.Settings{Tol: o.Tol, MaxTime: o.MaxTime, Threads: o.Threads, Progress: o.Progress})
	if err != nil {
		return nil, nil, err
	}

	assembling := time.Now()
	model := assemble(set, batch, result.Solutions)
	model.c, model.scaler = o.C, *scaler
	report := newReport(backend, result)
	report.Work.Spend("gamma", gammaTime)
	report.Work.Since("model", assembling)
	report.ScaleTime, report.FitTime = scaleTime, time.Since(started)-scaleTime
	return model, report, nil
}

func checkSet(set *dataset.Set) error {
	if set == nil {
		return errNoMatrix
	}
	if err := checkMatrix(set.X); err != nil {
		return err
	}
	switch rows, cols := set.X.Dims(); {
	case rows == 0:
		return errors.New("the training data has no rows")
	case cols == 0:
		return errors.New("the training data has no features")
	case set.Labels.Codes == nil:
		return errors.New("the training data has no labels")
	case len(set.Labels.Codes) != rows:
		return fmt.Errorf("the training data has %d labels for %d rows", len(set.Labels.Codes), rows)
	case set.Origin != nil && len(set.Origin) != rows:
		return fmt.Errorf("the training data has %d origins for %d rows", len(set.Origin), rows)
	}
	return set.Schema().Validate()
}

var errNoMatrix = errors.New("the data has no matrix of features")

func checkMatrix(x dataset.Matrix) error {
	if x == nil {
		return errNoMatrix
	}
	return x.Validate()
}

func fitScaling(ctx context.Context, x dataset.Matrix, method dataset.Scaling, o dataset.ScaleOptions) (*dataset.Scaler, dataset.Matrix, error) {
	scaler, err := dataset.FitScaler(ctx, method, x, o)
	if err != nil {
		return nil, nil, err
	}
	scaled, err := scaler.Apply(ctx, x, o)
	return scaler, scaled, err
}

// addedBytes returns the memory that scaled holds beside x.
func addedBytes(x, scaled dataset.Matrix) int64 {
	if _, sharesData := scaled.(*dataset.Bytes); sharesData || scaled == x {
		return 0
	}
	return scaled.Size()
}

// kernelFor returns the kernel for x, with zeros for the parameters that it lacks.
func (o Options) kernelFor(ctx context.Context, x dataset.Matrix) (f kernel.Func, err error) {
	f.Kind = o.Kernel
	switch o.Kernel {
	case Linear:
		return f, nil
	case Poly:
		f.Coef0, f.Degree = o.Coef0, o.Degree
	case Sigmoid:
		f.Coef0 = o.Coef0
	}
	switch _, features := x.Dims(); {
	case o.Gamma != 0:
		f.Gamma = o.Gamma
	case o.GammaRule == GammaAuto:
		f.Gamma = 1 / float64(features)
	default:
		if f.Gamma, err = solver.ScaleGamma(ctx, x, o.Threads); err == nil && !positive(f.Gamma) {
			err = fmt.Errorf("the features' variance makes gamma %v: scale them (--scale)", f.Gamma)
		}
	}
	return f, err
}

func newReport(backend Backend, result *solver.Result) *Report {
	report := &Report{
		Backend: backend.Name(), Device: backend.Device(),
		Precision: result.Precision, Arithmetic: result.Arithmetic,
		Converged: true, AuditError: result.AuditError, Work: result.Work,
	}
	for _, solution := range result.Solutions {
		report.Objective += solution.Objective
		report.Gap = max(report.Gap, solution.Gap)
		report.Converged = report.Converged && solution.Converged
	}
	return report
}
