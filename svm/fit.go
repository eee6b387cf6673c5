package svm

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/diag"
	"github.com/svmgpu/svmgpu/solver"
	"github.com/svmgpu/svmgpu/solver/dual"
	"github.com/svmgpu/svmgpu/svm/internal/splitter"
)

// Report describes a finished fit.
type Report struct {
	Backend, Device string
	Solver          Solver
	// Precision is the type of the kernel values, and Arithmetic the backend's
	// variant that computed them.
	Precision, Arithmetic string
	// Objective is the dual objective, as a minimum, summed over the decision functions.
	Objective float64
	// Gap is the worst KKT violation, in the model or its calibration.
	Gap float64
	// Tolerance is what the gap had to be under: Options.Tol, unless the scale of the problem
	// called for another. With several decision functions it is the largest.
	Tolerance float64
	// Converged is false only if a limit ended the fit: Options.MaxTime, when OutOfTime
	// is true, or a Recipe's epochs or threshold.
	Converged, OutOfTime bool
	// AuditError is the worst error among the gradients that were recomputed in float64.
	AuditError float64
	// ScaleTime is the time spent on Options.Scaling, and FitTime all the rest.
	ScaleTime, FitTime time.Duration
	Work               solver.Work
}

// Fit trains a model on a set, whose labels are classes or, for a regression,
// numbers; a one-class model ignores them. A row's weight multiplies its cost, and
// a weight of zero deletes it. Fit does not change the set, and the model holds
// none of its rows. If ctx ends, Fit returns its error.
func Fit(ctx context.Context, set *dataset.Set, o Options) (*Model, *Report, error) {
	started := time.Now()
	if err := o.Validate(); err != nil {
		return nil, nil, err
	}
	o = o.withDefaults().pruned()
	t, err := newTraining(ctx, set, o)
	if err != nil {
		return nil, nil, err
	}
	splits, err := splitForFit(t, o)
	if err != nil {
		return nil, nil, err
	}
	batch := &dual.Batch{Groups: splits[0].batchGroups()}
	for i, s := range splits {
		problems, err := s.problems(o)
		if err != nil {
			return nil, nil, inCalibration(i, err)
		}
		for p := range problems { // Each fold starts from the pair's solution on all the rows.
			problems[p].WarmStartFrom = len(batch.Problems)
		}
		batch.Problems = append(batch.Problems, problems...)
	}

	scaling := time.Now()
	e, err := newEngine(ctx, t.x, nil, o)
	if err != nil {
		return nil, nil, err
	}
	defer e.gramCache.Close()
	scaleTime := time.Since(scaling)

	deriving := time.Now()
	batch.X = e.x
	if batch.Kernel, err = o.kernelOver(ctx, e.x); err != nil {
		return nil, nil, err
	}
	gammaTime := time.Since(deriving)

	solving := time.Now()
	result, err := e.solve(ctx, batch, o.HardMargin())
	if err != nil {
		return nil, nil, splits[0].nameInseparable(err)
	}
	outOfTime := e.outOfTime(solving)
	e.gramCache.Close()
	assembling := time.Now()
	solved := slices.Collect(slices.Chunk(result.Solutions, len(result.Solutions)/len(splits)))
	for i, s := range splits {
		if err := s.normalise(o.Type, solved[i]); err != nil {
			return nil, nil, inCalibration(i, err)
		}
	}
	model := assemble(splits[0], batch, solved[0], result.WeightsOnly, o)
	model.parts.Scaler = *e.scaler
	report := newReport(e.backend, result, solved[0])
	report.Solver, report.OutOfTime = e.ran, outOfTime && !report.Converged
	report.Work.Spend("gamma", gammaTime)
	report.Work.Since("model", assembling)

	if o.Probability {
		calibrating := time.Now()
		if model.parts.Sigmoids, err = calibrate(ctx, splits[0], solved[1:], o.Threads); err != nil {
			return nil, nil, err
		}
		report.Work.Since("calibrate", calibrating)
	}
	if err := model.parts.CheckFinite(); err != nil {
		return nil, nil, fmt.Errorf("%w: the weights, the targets or C are too extreme for float64", err)
	}
	report.ScaleTime, report.FitTime = scaleTime, time.Since(started)-scaleTime
	return model, report, nil
}

// splitForFit returns the split of all the rows, then one for each calibration fold.
// Those keep the fold's rows with no weight, so that solving gives their decision values.
func splitForFit(t *training, o Options) ([]*split, error) {
	classes := newCells(t.strata, nil, 1)
	splits := []*split{newSplit(t, classes, noFold, nil, o)}
	if !o.Probability {
		return splits, nil
	}
	dealer := splitter.New(t.strata, rowsByCode(t.Groups))
	folds := min(calibrationFolds, dealer.Most())
	foldOf := dealer.Shuffled(folds, o.Seed)
	if err := newCells(t.strata, foldOf, folds).checkSpread(t.Labels.Names, diag.Probability); err != nil {
		return nil, err
	}
	for fold := range folds {
		splits = append(splits, newSplit(t, classes, noFold, func(row int32) bool { return foldOf[row] == fold }, o))
	}
	return splits, nil
}

// inCalibration explains an error in any but the first of splitForFit's splits.
func inCalibration(split int, err error) error {
	if split == 0 {
		return err
	}
	return diag.Errorf("in a fold for %v, %w", diag.Probability, err)
}

func newReport(backend Backend, result *dual.Result, model []dual.Solution) *Report {
	report := &Report{
		Backend: backend.Name(), Device: backend.Device(),
		Precision: result.Precision, Arithmetic: result.Arithmetic,
		Converged: true, AuditError: result.AuditError, Work: result.Work,
	}
	for _, solution := range model {
		report.Objective += solution.Objective
	}
	for _, solution := range result.Solutions {
		report.Gap, report.Tolerance = max(report.Gap, solution.Gap), max(report.Tolerance, solution.Tolerance)
		report.Converged = report.Converged && solution.Converged
	}
	return report
}
