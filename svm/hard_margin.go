package svm

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/svmgpu/svmgpu/diag"
	"github.com/svmgpu/svmgpu/solver/dual"
	"github.com/svmgpu/svmgpu/solver/margin"
)

// HardMargin reports whether the options forbid margin violations: C is infinite.
func (o Options) HardMargin() bool { return o.Uses("C") && math.IsInf(o.C, 1) }

func (o Options) validateHardMargin() error {
	switch {
	case !o.HardMargin():
	case o.Type != CSVC:
		return diag.C.Wrap(diag.Errorf("a hard margin (%v) does not apply to %v", diag.C.Is("inf"), o.Type))
	case o.Kernel == Sigmoid:
		return diag.C.Wrap(diag.Errorf("a hard margin (%v) does not apply to the sigmoid kernel, which has no feature space", diag.C.Is("inf")))
	}
	return nil
}

// bound gives a batch's hard margins finite bounds, and returns the settings with the
// time that is left.
func (e *engine) bound(ctx context.Context, batch *dual.Batch) (*dual.Batch, dual.Settings, error) {
	started, settings := time.Now(), e.settings
	bounded, err := margin.Bound(ctx, e.backend, batch, settings)
	if err != nil {
		return nil, settings, err
	}
	if e.recipe != nil { // It starts from zero, where the others take Bound's start.
		for i, p := range bounded.Problems {
			bounded.Problems[i].Fill = func(bound, linear, start []float64) {
				p.Fill(bound, linear, start)
				clear(start)
			}
		}
	}
	return bounded, remaining(settings, started), nil
}

// nameInseparable names the classes in an error from a batch that repeats the
// split's pairs. It returns any other error as it is.
func (s *split) nameInseparable(err error) error {
	inseparable, ok := errors.AsType[*margin.InseparableError](err)
	if !ok {
		return err
	}
	all := s.scheme.List()
	return fmt.Errorf("%s %w", s.describe(all[inseparable.Problem%len(all)]), err)
}
