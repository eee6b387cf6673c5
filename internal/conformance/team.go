package conformance

import (
	"context"
	"testing"

	"github.com/svmgpu/svmgpu/internal/kernel"
	"github.com/svmgpu/svmgpu/internal/operand"
	"github.com/svmgpu/svmgpu/solver"
)

// testTeams has teams solve problems of a few ragged parts, which end at different times.
func testTeams(t *testing.T, variant solver.Variant) {
	const n, width = 231, 6
	x, groups := Clouds(5, variant.Format().Precision, n, width, 3), Classes(n, 3)
	functions := kernels(variant, width)
	t.Run("formulations", func(t *testing.T) {
		batch := Pairs(x, functions[0], groups, 10)
		batch.Problems = append(batch.Problems[:1], regression(table(x), groups[0]), nuClassification(groups, 20.5))
		CheckBatch(t, Backend{teamed{variant}}, batch)
	})
	if testing.Short() {
		return
	}
	t.Run("duplicates under a kernel of low rank", func(t *testing.T) {
		rows := make([]int32, n)
		for i := range rows {
			rows[i] = int32(i % 100)
		}
		batch := Pairs(x.Take(rows), kernel.Func{Kind: kernel.Linear}, groups[:2], 5)
		CheckBatch(t, Backend{teamed{variant}}, batch)
	})
	t.Run("rounds", func(t *testing.T) {
		for _, f := range functions {
			checkRounds(t, teamed{variant}, Pairs(x, f, groups, 50), 200, solver.Pairs)
		}
	})
}

// teamed is a variant whose every round has a team.
type teamed struct{ solver.Variant }

type teamedWorkspace struct{ solver.Workspace }

func (v teamed) Train(ctx context.Context, rows *operand.Rows, groups [][]int32, series *solver.Series) (solver.Workspace, error) {
	w, err := v.Variant.Train(ctx, rows, groups, series)
	return teamedWorkspace{w}, err
}

func (w teamedWorkspace) Step(ctx context.Context, tasks []solver.Task) ([]solver.Status, error) {
	for i := range tasks {
		tasks[i].Team = true
	}
	return w.Workspace.Step(ctx, tasks)
}
