package decomposition

import (
	"context"
	"math"
	"time"

	"github.com/svmgpu/svmgpu/internal/parallel"
	"github.com/svmgpu/svmgpu/internal/shortlist"
	"github.com/svmgpu/svmgpu/solver/device"
	"github.com/svmgpu/svmgpu/solver/dual"
)

// A warm start, or alpha seeding (DeCoste and Wagstaff, 2000), begins a problem at the solution of
// another, its source. It takes the source's gradients along with its β, so it computes kernel
// values only for the variables that the new bounds force to move.

// generations divides a wave so that each problem comes after its source. Under a time limit it
// does not, so that every problem gets some of the time.
func (s *solve) generations(w wave) (all []wave) {
	if s.MaxTime > 0 || len(s.batch.Problems) <= s.workspace.WorkingSet().Concurrency {
		return []wave{w}
	}
	depths := make([]int, len(w))
	for i, m := range w {
		if 0 < m.WarmStartFrom && m.WarmStartFrom <= i {
			m.source, depths[i] = w[i-m.WarmStartFrom], depths[i-m.WarmStartFrom]+1
			m.source.IsSource = true
		}
		if depths[i] == len(all) {
			all = append(all, nil)
		}
		all[depths[i]] = append(all[depths[i]], m)
	}
	return all
}

// warm starts each member of a generation from its source, where that is safe. It does so only once, so
// that after a change of precision a member resumes from its own β.
func (s *solve) warm(ctx context.Context, generation wave, method device.Method) error {
	defer s.result.Work.Since("prepare", time.Now())
	limits := s.workspace.WorkingSet().ForMethod(method)
	return parallel.For(ctx, s.Threads, len(generation), func(_, i int) {
		m := generation[i]
		if m.source == nil || m.startChosen {
			return
		}
		m.startChosen = true
		if scale := m.WarmStartScale(m.source.State); scale <= dual.MaxWarmStartScale && m.source.SafeSource(m.Goal) {
			m.WarmStart(m.source.State, scale, s.batch.Groups)
			m.Kept, m.warmRounds = m.likelyToMove(m.source, limits), warmRounds
		}
	})
}

// likelyToMove returns the free variables, and those nearest to the source's margin. It uses the source's
// gradients, because the moves that the new bounds force disturb the member's own.
func (s *member) likelyToMove(source *member, limits device.WorkingSet) (variables []int32) {
	for v := range s.Beta {
		if s.Free(v) {
			variables = append(variables, int32(v))
		}
	}
	room := limits.MaxKept() - len(variables)
	if room <= 0 {
		return variables[:limits.MaxKept()]
	}
	var nearest shortlist.List
	nearest.Reset(min(room, len(variables)/2), math.Inf(-1))
	e := source.status.ViolatingPair
	thresholds := [2]float64{(e.Up[0] + e.Low[0]) / 2, (e.Up[1] + e.Low[1]) / 2}
	for v, g := range source.Gradient {
		if nearness := -math.Abs(g - thresholds[s.Side(v)]); nearness > nearest.Bar && s.Bound[v] != 0 && !s.Free(v) {
			nearest.Add(nearness, v)
		}
	}
	for _, c := range nearest.Best() {
		variables = append(variables, c.Variable)
	}
	return variables
}
