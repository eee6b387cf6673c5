// Package property fits seeded, awkward problems of every type and kernel on a backend, and checks
// each model against a naive float64 evaluation.
package property

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/solver"
	"github.com/svmgpu/svmgpu/svm"
)

var caseCount = flag.Int("cases", 0, "the `number` of cases in the property test, in place of its quick default")

// errTooSlow ends a fit that has used up its rounds.
var errTooSlow = errors.New("too slow")

// Run checks the first cases, or as many as -cases says. A nil backend is the CPU. A fit may take
// up to so many rounds, and most must give a model.
func Run(t *testing.T, backend svm.Backend, cases, rounds int) {
	if *caseCount > 0 {
		cases = *caseCount
	}
	outcomes := map[string]int{}
	for seed := range uint64(cases) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			p := draw(seed)
			p.options.Backend = backend
			if seed%3 == 0 && p.options.Solver == svm.Auto { // which leaves SMO few linear problems
				p.options.Solver = svm.SMO
			}
			rounds := rounds
			if backend == nil && seed%8 == 7 && p.options.Kernel != svm.Sigmoid && p.options.Coef0 >= 0 {
				p.options.Solver, rounds = svm.QP, math.MaxInt // It has a limit of its own.
			}
			defer func() {
				if t.Failed() {
					t.Log(p)
				}
			}()
			outcomes[p.check(t, rounds)]++
		})
	}
	t.Log(outcomes)
	ran := 0
	for _, count := range outcomes {
		ran += count
	}
	if ran > 1 { // and not one case, run by its name
		require.Greater(t, 5*outcomes["a model"], 3*ran, "most cases have a model")
	}
}

// check returns what came of the fit.
func (p *problem) check(t *testing.T, rounds int) string {
	ctx, giveUp := context.WithCancelCause(t.Context())
	defer giveUp(nil)
	o := p.options
	o.Progress = func(progress svm.Progress) {
		if progress.Rounds > rounds {
			giveUp(errTooSlow)
		}
	}
	set := &dataset.Set{X: p.matrix(p.rows), Labels: dataset.NumericLabels(p.targets), Weights: p.weights}
	model, report, err := svm.Fit(ctx, set, o)
	switch {
	case err == nil:
	case errors.Is(context.Cause(ctx), errTooSlow):
		return "too slow"
	case errors.Is(err, solver.ErrStalled):
		return "a stall"
	case o.Type == svm.NuSVC && strings.Contains(err.Error(), "overlap too much"):
		return "no margin"
	case strings.Contains(err.Error(), "gradients are off"):
		return "beyond float64"
	default:
		t.Fatal(err)
	}
	require.True(t, report.Converged)
	p.checkOptimality(t, model, report)
	p.checkPredictions(t.Context(), t, model)
	return "a model"
}
