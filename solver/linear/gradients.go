package linear

import (
	"context"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/svmgpu/svmgpu/internal/linalg"
	"github.com/svmgpu/svmgpu/internal/memory"
	"github.com/svmgpu/svmgpu/internal/numeric"
	"github.com/svmgpu/svmgpu/internal/parallel"
	"github.com/svmgpu/svmgpu/solver/dual"
)

// updateGradients brings the members' gradients up to date with their weights, in one pass over the rows.
func (s *solve) updateGradients(ctx context.Context, wave []*member) error {
	defer s.result.Work.Since("update", time.Now())
	alone, err := s.multiplyShared(ctx, wave)
	if err != nil {
		return err
	}
	return s.each(ctx, wave, func(m *member, w *workspace) {
		weights, first := linalg.SideBySide(1, [][]float64{m.weights[:s.width]}), 0
		for _, g := range m.Groups {
			if rows := s.batch.Groups[g]; alone[g] {
				_ = linalg.Multiply(ctx, w.threads, s.x, rows, weights, [][]float64{m.moved[first:]}) // each reports a cancellation
			}
			first += len(s.batch.Groups[g])
		}
		m.absorb(ctx, w)
	})
}

// multiplyShared multiplies each group's rows by the weights of all the members that hold it, on the backend.
// It leaves out, and marks, the groups that are too small to repay laying the weights side by side.
func (s *solve) multiplyShared(ctx context.Context, wave []*member) (alone []bool, err error) {
	const leastRows, valuesPerWeight = 32, 16 // in such a group
	holders, out := make([][]*member, len(s.batch.Groups)), make([][][]float64, len(s.batch.Groups))
	for _, m := range wave {
		first := 0
		for _, g := range m.Groups {
			holders[g], out[g] = append(holders[g], m), append(out[g], m.moved[first:])
			first += len(s.batch.Groups[g])
		}
	}
	alone = make([]bool, len(holders))
	var packed []*member
	var weights *linalg.Weights
	for g, members := range holders {
		rows := s.batch.Groups[g]
		if alone[g] = len(rows) < leastRows || len(rows)*s.length < valuesPerWeight*s.width; alone[g] || len(members) == 0 {
			continue
		}
		if !slices.Equal(members, packed) {
			vectors := make([][]float64, len(members))
			for i, m := range members {
				vectors[i] = m.weights[:s.width]
			}
			packed, weights = members, s.sideBySide(vectors)
		}
		if err := s.multiplier.Multiply(ctx, rows, weights, out[g]); err != nil {
			return nil, err
		}
	}
	return alone, nil
}

// sideBySide is [linalg.SideBySide] in memory that the next call reuses.
func (s *solve) sideBySide(vectors [][]float64) *linalg.Weights {
	if len(vectors) == 1 {
		return linalg.SideBySide(1, vectors)
	}
	size := s.width * len(vectors)
	if len(s.packed) < size+linalg.Slack {
		s.packed = memory.Make[float64](size + linalg.Slack)
	}
	weights := &linalg.Weights{Width: s.width, Functions: len(vectors), Data: s.packed[:size]}
	weights.Set(s.Threads, vectors)
	return weights
}

// absorb turns the products that a pass left in moved into gradients, and measures the gap.
func (m *member) absorb(ctx context.Context, w *workspace) {
	const grain = 1 << 14
	if n := len(m.moved) / 2; m.Doubled {
		copy(m.moved[n:], m.moved[:n])
	}
	parts := numeric.CeilDiv(len(m.moved), grain)
	pairs, moves, shift := make([]dual.ViolatingPair, parts), make([]float64, parts), m.intercept()-m.lastIntercept
	var rows []int32
	var sums [][]float64
	if m.unadopted {
		rows, sums = w.rowsOf(m), make([][]float64, parts)
	}
	err := parallel.Ranges(ctx, w.threads, len(m.moved), grain, func(_, lo, hi int) {
		if m.unadopted {
			sums[lo/grain] = m.adopt(rows, lo, m.moved[lo:hi])
		}
		moved, gradient, linear, beta, total := m.moved[lo:hi], m.Gradient[lo:hi], m.Linear[lo:hi], m.Beta[lo:hi], 0.0
		for v, product := range moved {
			g := product + linear[v]
			if m.solve.Squared && beta[v] != 0 {
				g += beta[v] * m.solve.curvature(m.cost[lo+v])
			}
			moved[v], gradient[v] = math.Abs(g-gradient[v]+shift), g
			total += moved[v]
		}
		pairs[lo/grain], moves[lo/grain] = m.ViolatingPairOf(lo, hi), total
	})
	if err != nil {
		return // The caller reports it.
	}
	for _, sum := range sums {
		floats.Add(m.sum, sum)
	}
	if m.unadopted {
		m.size = floats.Norm(m.Beta, 1)
	}
	for _, pair := range pairs[1:] {
		pairs[0] = pairs[0].With(pair)
	}
	m.pair, m.meanMove, m.lastIntercept = m.violatingPair(pairs[0]), floats.Sum(moves)/float64(len(m.moved)), m.intercept()
	m.review()
}

// terms bounds the sum of the sizes of a gradient's terms. The gradients come from the weights, so that is
// far less than it is for a sum of kernel values.
func (m *member) terms() float64 {
	return m.solve.longest*floats.Norm(m.weights[:m.solve.width], 2) + math.Abs(m.intercept())
}
