package cpu

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/svmgpu/svmgpu/internal/numeric"
	"github.com/svmgpu/svmgpu/internal/parallel"
	"github.com/svmgpu/svmgpu/solver/device"
	"github.com/svmgpu/svmgpu/solver/dual"
)

// Where the kernel is narrow, a variable interacts only with its neighbours. The worst violators from all over
// the data make a poor working set: each is mended alone, and undone when its neighbours' turn comes. So the set
// is drawn from a few neighbourhoods instead, around the worst violators, with all their free variables.

// span is the variables from lo to hi of a problem, which are one strip's.
type span struct{ lo, hi, cell int }

// spans lists a problem's variables by strip.
func (w *workspace[T]) spans(p *problem[T]) (spans []span) {
	for first := 0; first < len(p.Beta); { // twice if Doubled
		for _, g := range p.Groups {
			for _, s := range w.groups[g].strips {
				spans, first = append(spans, span{first, first + len(s.rows), s.cell}), first+len(s.rows)
			}
		}
	}
	return spans
}

// survey describes some variables.
type survey struct {
	dual.ViolatingPair
	load int // about how many of them a working set would take
}

// surveyCells returns a survey of each cell.
func (w *workspace[T]) surveyCells(ctx context.Context, threads int, p *problem[T], spans []span) ([]survey, error) {
	const violatorsPerLoad = 4 // Most violators stop being so once a few of their neighbours have moved.
	middle := [2]float64{(p.status.Up[0] + p.status.Low[0]) / 2, (p.status.Up[1] + p.status.Low[1]) / 2}
	bySpan := make([]survey, len(spans))
	err := parallel.Ranges(ctx, threads, len(spans), minScan/stripRows, func(_, lo, hi int) {
		for k, s := range spans[lo:hi] {
			free, violators := 0, 0
			for v := s.lo; v < s.hi; v++ {
				beta := p.Beta[v]
				free += numeric.OneIf(beta != 0) & numeric.OneIf(beta != p.Bound[v])
			}
			for v := range p.Violators(s.lo, s.hi, func(side int) (up, low float64) { return -middle[side], middle[side] }) {
				up, low := dual.Violation(p.Beta[v], p.Bound[v], p.Gradient[v]-middle[p.Side(v)])
				violators += numeric.OneIf(max(up, low) > 0 && !p.Free(v))
			}
			bySpan[lo+k] = survey{p.ViolatingPairOf(s.lo, s.hi), free + numeric.CeilDiv(violators, violatorsPerLoad)}
		}
	})
	cells := slices.Repeat([]survey{{ViolatingPair: p.ViolatingPairOf(0, 0)}}, len(w.near.boxes))
	for k, s := range spans {
		cell := &cells[s.cell]
		cell.ViolatingPair, cell.load = cell.With(bySpan[k].ViolatingPair), cell.load+bySpan[k].load
	}
	return cells, err
}

// neighbourhoods returns the spans from which to draw a working set of about the given size. It takes the
// cells around the worst violator of each of I_up and I_low in turn, for each side, and goes on while there is room.
func (w *workspace[T]) neighbourhoods(ctx context.Context, threads int, p *problem[T], size int) ([]span, error) {
	const mostTurns, leastRoomShare = 64, 8
	spans := w.spans(p)
	cells, err := w.surveyCells(ctx, threads, p, spans)
	chosen, lists := make([]bool, len(cells)), 2*p.Sides()
	for turn, room := 0, size; turn < lists || turn < mostTurns && room > size/leastRoomShare; turn++ {
		side, seed, worst := turn/2%p.Sides(), -1, math.Inf(-1)
		for c := range cells {
			if violation := [2]float64{-cells[c].Up[side], cells[c].Low[side]}[turn%2]; violation > worst && !chosen[c] {
				seed, worst = c, violation
			}
		}
		if seed < 0 {
			continue
		}
		share := room / max(1, lists-turn)
		for _, c := range w.near.nearest(seed) {
			if !chosen[c] {
				if chosen[c], share, room = true, share-cells[c].load, room-cells[c].load; share <= 0 {
					break
				}
			}
		}
	}
	return slices.DeleteFunc(spans, func(s span) bool { return !chosen[s.cell] }), err
}

// nearest returns the cells that are near one, starting with itself, by the distances between their centres.
func (m *nearMap) nearest(cell int) (cells []int) {
	distances := make([]float64, len(m.boxes))
	for c, box := range m.boxes {
		if c != cell && cellSet(m.near[cell*m.words:]).has(c) {
			cells, distances[c] = append(cells, c), box.CentreDistance(m.boxes[cell])
		}
	}
	slices.SortStableFunc(cells, func(a, b int) int { return cmp.Compare(distances[a], distances[b]) })
	return slices.Insert(cells, 0, cell)
}

// pickNeighbours is [problem.pick] within some neighbourhoods, whose free variables replace the kept ones.
func (w *workspace[T]) pickNeighbours(ctx context.Context, s *setSolver[T], p *problem[T], task device.Task) ([]int32, error) {
	size := w.limits.MaxKept()
	within, err := w.neighbourhoods(ctx, len(s.lists), p, size)
	if err != nil {
		return nil, err
	}
	p.keepWithin(within, size)
	task.NewVariables = min(w.limits.Size-len(p.kept), size/2)
	return p.pick(ctx, append(s.set[:0], p.kept...), task, within, s.lists)
}

// keepWithin replaces the kept variables with the free ones in the spans, up to a number.
func (p *problem[T]) keepWithin(spans []span, most int) {
	for _, v := range p.kept {
		p.taken[v] = false
	}
	p.kept, p.saved, p.unkeptFree = p.kept[:0], nil, true
	for _, s := range spans {
		for v := s.lo; v < s.hi && len(p.kept) < most; v++ {
			if p.Free(v) {
				p.kept, p.taken[v] = append(p.kept, int32(v)), true
			}
		}
	}
}
