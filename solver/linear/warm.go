package linear

import (
	"context"
	"slices"

	"github.com/svmgpu/svmgpu/solver/dual"
)

// seed is what a solved problem leaves for those that warm-start from it.
type seed struct {
	variables []int32 // that are not zero
	beta      []float64
	weights   []float64 // with the intercept of the stored rows; nil unless Newton's method found them
	intercept float64
}

// generations orders the problems so that each comes after its source. Under a time limit it does not, so
// that every problem gets some of the time.
func (s *solve) generations() (all [][]int) {
	s.seeds = map[int]*seed{}
	depths := make([]int, len(s.batch.Problems))
	for p, problem := range s.batch.Problems {
		if from := problem.WarmStartFrom; 0 < from && from <= p && s.MaxTime == 0 {
			depths[p], s.seeds[p-from] = depths[p-from]+1, &seed{}
		}
		if depths[p] == len(all) {
			all = append(all, nil)
		}
		all[depths[p]] = append(all[depths[p]], p)
	}
	return all
}

// sow fills in the member's seed, if it is a source and a safe one.
func (m *member) sow() {
	seed := m.solve.seeds[m.problem]
	if seed == nil || !m.SafeSource(m.Goal) {
		return
	}
	for v, beta := range m.Beta {
		if beta != 0 {
			seed.variables, seed.beta = append(seed.variables, int32(v)), append(seed.beta, beta)
		}
	}
	if seed.intercept = m.intercept(); m.penalty > 0 {
		seed.weights = m.weights
	}
}

// start sets the member's β and weights, from its source if it has one, and chooses its method.
func (m *member) start(ctx context.Context) {
	s := m.solve
	seed := m.takeBeta(ctx)
	for k, row := range m.Pending.Index {
		m.rows.Add(row, m.weights, m.Pending.Coef[k])
	}
	if s.Penalised {
		m.weights[s.width] = s.InterceptScale * s.InterceptScale * total(m.Beta)
	}
	if m.cold() && m.firstGap < m.Goal {
		return
	}
	if m.suitsNewton() || seed != nil && seed.weights != nil {
		m.switchToNewton()
	}
	if seed == nil || s.Penalised && m.penalty == 0 {
		return
	}
	if seed.weights != nil { // Σβᵢxᵢ may be far off, where the source's weights are not.
		copy(m.weights, seed.weights)
		m.penalty *= penaltyGrowth * penaltyGrowth
	}
	m.weights[s.width] += seed.intercept - m.intercept()
}

// takeBeta starts β from the source's, and returns its seed. It returns nil for a cold start.
func (m *member) takeBeta(ctx context.Context) *seed {
	s, p := m.solve, m.problem-m.WarmStartFrom
	seed := s.seeds[p]
	if m.WarmStartFrom == 0 || seed == nil || seed.variables == nil {
		return nil
	}
	states, err := dual.NewStates(ctx, slices.Clone(s.batch.Problems[p:p+1]), s.batch.Groups, 1)
	if err != nil {
		return nil // The caller reports a cancellation.
	}
	source := states[0]
	if clear(source.Beta); s.Squared {
		uncap(source.Bound)
	}
	for k, v := range seed.variables {
		source.Beta[v] = seed.beta[k]
	}
	scale := m.WarmStartScale(source)
	if scale > dual.MaxWarmStartScale {
		return nil
	}
	m.WarmStart(source, scale, s.batch.Groups)
	m.Restart(s.batch.Groups)
	return seed
}
