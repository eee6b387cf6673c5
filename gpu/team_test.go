//go:build cuda

package gpu

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/svmgpu/svmgpu/internal/conformance"
	"github.com/svmgpu/svmgpu/internal/kernel"
	"github.com/svmgpu/svmgpu/internal/operand"
	"github.com/svmgpu/svmgpu/solver"
)

// largeProblem is just large enough for a team, and has hundreds of free variables.
func largeProblem() *solver.Batch {
	const n = 1100
	x := conformance.Clouds(3, operand.Int8, n, 8, 2)
	return conformance.Pairs(x, kernel.Func{Kind: kernel.RBF, Gamma: 12}, conformance.Classes(n, 2), 3)
}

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
