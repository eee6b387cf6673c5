package conformance

import (
	"cmp"
	"context"

	"github.com/svmgpu/svmgpu/internal/operand"
	"github.com/svmgpu/svmgpu/solver"
)

// Altered is a variant whose rounds a test has changed.
type Altered struct {
	solver.Variant
	Limits solver.WorkingSet  // replaces the variant's, unless it is zero
	Edit   func(*solver.Task) // if set, is applied to every task
}

// Teamed gives every round a team.
func Teamed(v solver.Variant) Altered {
	return Altered{Variant: v, Edit: func(task *solver.Task) { task.Team = true }}
}

// Train implements [solver.Variant].
func (a Altered) Train(ctx context.Context, rows *operand.Rows, groups [][]int32, series *solver.Series) (solver.Workspace, error) {
	w, err := a.Variant.Train(ctx, rows, groups, series)
	return alteredWorkspace{w, a}, err
}

type alteredWorkspace struct {
	solver.Workspace
	by Altered
}

func (w alteredWorkspace) WorkingSet() solver.WorkingSet {
	return cmp.Or(w.by.Limits, w.Workspace.WorkingSet())
}

func (w alteredWorkspace) Step(ctx context.Context, tasks []solver.Task) ([]solver.Status, error) {
	if w.by.Edit != nil {
		for i := range tasks {
			w.by.Edit(&tasks[i])
		}
	}
	return w.Workspace.Step(ctx, tasks)
}
