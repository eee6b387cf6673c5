package device

import (
	"context"
	"errors"
	"reflect"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/internal/operand"
	"github.com/svmgpu/svmgpu/internal/parallel"
	"github.com/svmgpu/svmgpu/solver"
	"github.com/svmgpu/svmgpu/solver/dual"
)

// Of returns the full [Backend] behind a user's [solver.Backend]. It refuses a nil pointer, as after a
// failed gpu.Open, and a [solver.Spread] of no backends.
func Of(backend solver.Backend) (Backend, error) {
	if joined, ok := backend.(solver.Joined); ok && len(joined) > 0 {
		s := spread{Joined: joined, all: make([]Backend, len(joined))}
		for i, part := range joined {
			var err error
			if s.all[i], err = Of(part); err != nil {
				return nil, err
			}
			if part.Name() != joined.Name() {
				return nil, errors.New("the backends to spread over must be of one kind")
			}
		}
		return s, nil
	}
	runnable, ok := backend.(Backend)
	if value := reflect.ValueOf(backend); !ok || value.Kind() == reflect.Pointer && value.IsNil() {
		return nil, errors.New("the backend is empty: check the error from opening it")
	}
	return runnable, nil
}

// spread deals a batch's problems out to several backends.
type spread struct {
	solver.Joined
	all []Backend
}

func (s spread) MaxSparseDensity() float64 { return s.all[0].MaxSparseDensity() }

func (s spread) HostBudget() int64 { return s.all[0].HostBudget() }

func (s spread) Multiplier(ctx context.Context, x dataset.Matrix) (Multiplier, error) {
	return s.all[0].Multiplier(ctx, x)
}

func (s spread) Variants() []Variant {
	variants := make([]Variant, len(s.all[0].Variants()))
	for v := range variants {
		joined := spreadVariant{Variant: s.all[0].Variants()[v]}
		for _, backend := range s.all { // Unlike cards may list them in different orders.
			own := backend.Variants()
			joined.all = append(joined.all, own[slices.IndexFunc(own, func(o Variant) bool { return o.Name() == joined.Name() })])
		}
		variants[v] = joined
	}
	return variants
}

type spreadVariant struct {
	Variant // the first
	all     []Variant
}

func (s spreadVariant) Fault() (err error) {
	for _, variant := range s.all {
		err = errors.Join(err, variant.Fault())
	}
	return err
}

func (s spreadVariant) Train(ctx context.Context, rows *operand.Rows, groups [][]int32, _ *dual.GramCache) (Workspace, error) {
	w := make(spreadWorkspace, len(s.all))
	err := w.each(func(d int) (err error) {
		w[d], err = s.all[d].Train(ctx, rows, groups, nil)
		return err
	})
	if err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

// spreadWorkspace gives problem p to workspace p % len, as its problem p / len.
type spreadWorkspace []Workspace

func (w spreadWorkspace) each(do func(d int) error) error {
	var group errgroup.Group
	var relay parallel.Relay
	defer relay.Raise()
	for d := range w {
		group.Go(func() error {
			defer relay.Catch()
			return do(d)
		})
	}
	return group.Wait()
}

// roundRobin returns the items that go to device d, when the devices take them in turn.
func roundRobin[T any](items []T, d, devices int) (own []T) {
	for ; d < len(items); d += devices {
		own = append(own, items[d])
	}
	return own
}

func (w spreadWorkspace) Admit(problems []dual.Problem) (int, error) {
	admitted := len(problems)
	for d, workspace := range w[:min(len(w), len(problems))] {
		count, err := workspace.Admit(roundRobin(problems, d, len(w)))
		if err != nil {
			return 0, err
		}
		admitted = min(admitted, d+count*len(w)) // the first that this one refuses
	}
	return admitted, nil
}

func (w spreadWorkspace) WorkingSet() WorkingSet {
	least := w[0].WorkingSet()
	for _, workspace := range w[1:] {
		limits := workspace.WorkingSet()
		least.Size, least.NewVariables = min(least.Size, limits.Size), min(least.NewVariables, limits.NewVariables)
		least.FullSetLimit, least.Teams = min(least.FullSetLimit, limits.FullSetLimit), min(least.Teams, limits.Teams)
	}
	return least
}

func (w spreadWorkspace) Load(ctx context.Context, states []*dual.State) ([]Status, error) {
	statuses := make([]Status, len(states))
	return statuses, w.each(func(d int) error {
		own, err := w[d].Load(ctx, roundRobin(states, d, len(w)))
		for p, status := range own {
			statuses[p*len(w)+d] = status
		}
		return err
	})
}

func (w spreadWorkspace) Step(ctx context.Context, tasks []Task) ([]Status, error) {
	statuses := make([]Status, len(tasks))
	return statuses, w.each(func(d int) error {
		var own []Task
		var indices []int
		for t, task := range tasks {
			if task.Problem%len(w) == d {
				task.Problem /= len(w)
				own, indices = append(own, task), append(indices, t)
			}
		}
		results, err := w[d].Step(ctx, own)
		for k, status := range results {
			statuses[indices[k]] = status
		}
		return err
	})
}

func (w spreadWorkspace) Sync(ctx context.Context) error {
	return w.each(func(d int) error { return w[d].Sync(ctx) })
}

// Work sums the devices' counts, and gives the first one's stages, as they overlap.
func (w spreadWorkspace) Work() (total solver.Work) {
	for d, workspace := range w {
		work := workspace.Work()
		if d > 0 {
			work.Stages = nil
		}
		total.Add(work)
	}
	return total
}

func (w spreadWorkspace) Close() {
	for _, workspace := range w {
		if workspace != nil {
			workspace.Close()
		}
	}
}
