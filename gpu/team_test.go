//go:build cuda

package gpu

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/svmgpu/svmgpu/internal/conformance"
	"github.com/svmgpu/svmgpu/internal/kernel"
	"github.com/svmgpu/svmgpu/internal/operand"
	"github.com/svmgpu/svmgpu/solver"
)

// overlapping returns the pairs of some classes, in which many variables end up free.
func overlapping(rows, classes int) *solver.Batch {
	x := conformance.Clouds(3, operand.Int8, rows, 8, classes)
	return conformance.Pairs(x, kernel.Func{Kind: kernel.RBF, Gamma: 12}, conformance.Classes(rows, classes), 3)
}

// largeProblem is just large enough for a team.
func largeProblem() *solver.Batch { return overlapping(1100, 2) }

func TestATeamShortensOneProblemsSteps(t *testing.T) {
	backend, batch := open(t, Options{}), largeProblem()
	checks := backend.TeamChecks()
	require.Len(t, checks, 2)
	for _, check := range checks {
		require.NoError(t, check.Err)
	}
	team := solve(t, backend, batch)
	require.EqualValues(t, 2+5*team.Work.Rounds, team.Work.Launches)

	t.Run("on any number of multiprocessors", func(t *testing.T) {
		small := open(t, Options{})
		small.device.info.Multiprocessors = 3
		require.Equal(t, team.Solutions, solve(t, small, batch).Solutions)
	})

	backend.device.teamWorks["float32"] = false // as after a failed check
	alone := solve(t, backend, batch)
	require.InEpsilon(t, alone.Solutions[0].Objective, team.Solutions[0].Objective, 1e-6)
	require.Less(t, 3*team.Work.Steps, alone.Work.Steps)
}

func TestTeamsAreForFewProblemsOverRowsThatUpdateQuickly(t *testing.T) {
	backend := open(t, Options{})
	backend.device.info.Multiprocessors = 132
	v, x := backend.variants[0].(*variant), largeProblem().X
	rows, err := operand.NewEncoding(x, rbf, v.Format()).Bind(t.Context(), x, 1)
	require.NoError(t, err)
	teams := func() int {
		w, err := v.Train(t.Context(), rows, nil, nil)
		require.NoError(t, err)
		defer w.Close()
		return w.WorkingSet().Teams
	}
	require.Equal(t, 8, teams())
	v.teamRows = rows.Count * pitch(rows.Encoding)
	require.Zero(t, teams())
}

// BenchmarkTeams times whole solves with teams and without, from the least problem that has
// one to nearly the most problems.
func BenchmarkTeams(b *testing.B) {
	backend := openTimed(b)
	for _, c := range []struct{ rows, classes int }{{1100, 2}, {8000, 2}, {60000, 2}, {60000, 4}} {
		batch := overlapping(c.rows, c.classes)
		for _, team := range []bool{false, true} {
			b.Run(fmt.Sprintf("rows=%d/problems=%d/team=%t", c.rows, len(batch.Problems), team), func(b *testing.B) {
				backend.device.teamWorks["float32"] = team
				var work solver.Work
				for b.Loop() {
					work = solve(b, backend, batch).Work
				}
				b.ReportMetric(float64(work.Steps), "steps")
			})
		}
	}
}
