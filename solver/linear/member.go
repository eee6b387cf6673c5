package linear

import (
	"context"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/internal/linalg"
	"github.com/svmgpu/svmgpu/internal/operand"
	"github.com/svmgpu/svmgpu/solver/dual"
)

// member is one problem of a wave. Its Gradient is that of the weights, without the intercept.
type member struct {
	*dual.State
	dual.Tolerance
	schedule
	solve   *solve
	problem int
	// cost holds the problem's own signed bounds. Under the squared loss, Bound is infinite instead.
	cost []float64
	// moved is how far each gradient moved in the last round. A pass leaves its products here.
	moved []float64
	pair  dual.ViolatingPair

	// A free intercept makes the problem the same wherever the origin is. So dense rows are centred,
	// which removes the largest eigenvalue of their kernel matrix.
	rows   linalg.Rows
	centre []float64 // or nil
	// meanSquare is the mean squared length of the centred rows, and meanCost that of the bounds.
	meanSquare, meanCost float64

	// These vectors have one more element than a row. weights is (w, b), with the intercept b of the centred
	// rows. sum is (Σβᵢxᵢ, Σβᵢ). Coordinate descent keeps w equal to Σβᵢxᵢ, and needs only the first. Newton's
	// method makes them equal as it converges.
	weights, sum []float64
	// size is Σ|β|, and travel is Σ|Δβ| over the updates of sum, which bounds its rounding.
	size, travel float64

	auditError  float64
	auditFault  error
	weightsOnly bool
}

// memberBytesPerVariable is the size of a member's State, cost and moved.
const memberBytesPerVariable = dual.HostBytesPerVariable + 2*8

func (s *solve) newWave(ctx context.Context, numbers []int) ([]*member, error) {
	defer s.result.Work.Since("prepare", time.Now())
	problems := make([]dual.Problem, len(numbers))
	for i, p := range numbers {
		problems[i] = s.batch.Problems[p]
	}
	states, err := dual.NewStates(ctx, problems, s.batch.Groups, s.Threads)
	if err != nil {
		return nil, err
	}
	wave := make([]*member, len(states))
	for i, state := range states {
		wave[i] = &member{State: state, solve: s, problem: numbers[i]}
	}
	return wave, s.each(ctx, wave, func(m *member, w *workspace) { m.begin(ctx, w) })
}

func (m *member) begin(ctx context.Context, w *workspace) {
	s := m.solve
	m.cost, m.moved = m.Bound, make([]float64, len(m.Beta))
	if s.Squared {
		m.cost = slices.Clone(m.Bound)
		uncap(m.Bound)
	}
	m.measureRows(w)
	m.Tolerance = dual.Tolerance{Goal: s.Tol, Excused: s.Tol}
	if m.Doubled && !s.Absolute { // Its targets are known already.
		m.Tolerance = m.MeasureTolerance(s.Tol, 0, dual.ViolatingPair{})
	}
	m.weights = make([]float64, s.width+1)
	m.pair = m.violatingPair(m.ViolatingPair())
	m.firstGap, m.settled = m.pair.Gap(), true
	m.start(ctx)
}

// uncap removes the limits on the variables' sizes.
func uncap(bounds []float64) {
	for v, bound := range bounds {
		if bound != 0 {
			bounds[v] = math.Copysign(math.Inf(1), bound)
		}
	}
}

// measureRows sets the centre and the means from a sample of the rows that are not held out.
func (m *member) measureRows(w *workspace) {
	const sampleRows = 64
	s, rows := m.solve, w.rowsOf(m)
	var sample []int32
	for _, v := range operand.Spaced(len(rows), sampleRows) {
		if skipped := slices.IndexFunc(m.cost[v:len(rows)], func(cost float64) bool { return cost != 0 }); skipped >= 0 {
			sample, m.meanCost = append(sample, rows[v+skipped]), m.meanCost+math.Abs(m.cost[v+skipped])
		}
	}
	share := 1 / float64(max(1, len(sample)))
	m.rows, m.meanCost = s.rows, m.meanCost*share
	if _, sparse := s.x.(*dataset.Sparse); !sparse && !s.Penalised {
		m.centre = make([]float64, s.width)
		for _, row := range sample {
			s.rows.Add(row, m.centre, share)
		}
		m.rows = linalg.RowsOf(s.x, m.centre)
	}
	buffer := s.x.NewBuffer()
	for _, row := range sample {
		m.meanSquare += share * squaredLength(m.rows, row, buffer)
	}
}

// intercept returns the intercept of the rows as they are stored.
func (m *member) intercept() float64 {
	return m.weights[m.solve.width] - floats.Dot(m.centre, m.weights[:len(m.centre)])
}

// violatingPair adapts the variables' pair to the form. Where Σβ is free, the gradients must agree with the
// intercept as well as with each other.
func (m *member) violatingPair(pair dual.ViolatingPair) dual.ViolatingPair {
	if m.solve.Penalised {
		pair.Up[0], pair.Low[0] = min(pair.Up[0], -m.intercept()), max(pair.Low[0], -m.intercept())
	}
	return pair
}

// curvature returns what the squared loss adds to the kernel matrix's diagonal, for a variable with the
// given cost.
func (f Form) curvature(cost float64) float64 {
	if f.Squared {
		return 0.5 / math.Abs(cost)
	}
	return 0
}

// limits returns the least and the greatest β of a variable with the given cost.
func (f Form) limits(cost float64) (least, most float64) {
	if f.Squared {
		cost *= math.Inf(1)
	}
	if cost < 0 {
		return cost, 0
	}
	return 0, cost
}
