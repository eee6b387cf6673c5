package cpu

import (
	"math"

	"github.com/svmgpu/svmgpu/solver"
)

// pick appends to set the most urgent variables outside it, as [solver.Task] asks.
func (p *problem[T]) pick(set []int32, fresh int, lists *[4]shortlist) []int32 {
	count := 2 * p.Sides()
	for l := range count {
		lists[l].reset(fresh / count)
	}
	beta, bound, taken := p.Beta[:len(p.Gradient)], p.Bound[:len(p.Gradient)], p.taken[:len(p.Gradient)]
	for v, g := range p.Gradient {
		side := 2 * p.Side(v)
		if up := &lists[side]; -g > up.bar && solver.CanRise(beta[v], bound[v]) && !taken[v] {
			up.add(candidate{-g, int32(v)})
		}
		if down := &lists[side+1]; g > down.bar && solver.CanFall(beta[v], bound[v]) && !taken[v] {
			down.add(candidate{g, int32(v)})
		}
	}
	for l := range count {
		lists[l].trim()
		for _, c := range lists[l].candidates {
			if !taken[c.variable] { // a free variable may be on two lists
				taken[c.variable] = true
				set = append(set, c.variable)
			}
		}
	}
	return set
}

type candidate struct {
	urgency  float64
	variable int32
}

// shortlist finds the most urgent of a stream of candidates. It collects twice its
// quota and then drops the worse half, so most of the stream fails one comparison.
type shortlist struct {
	candidates []candidate
	quota      int
	bar        float64 // what a candidate must exceed
}

func (s *shortlist) reset(quota int) { *s = shortlist{s.candidates[:0], max(1, quota), math.Inf(-1)} }

func (s *shortlist) add(c candidate) {
	if s.candidates = append(s.candidates, c); len(s.candidates) == 2*s.quota {
		s.trim()
	}
}

func (s *shortlist) trim() {
	if len(s.candidates) > s.quota {
		partition(s.candidates, s.quota-1)
		s.candidates, s.bar = s.candidates[:s.quota], s.candidates[s.quota-1].urgency
	}
}

// partition puts the k-th most urgent candidate at k, with none less urgent before
// it and none more urgent after (Hoare's selection).
func partition(c []candidate, k int) {
	for lo, hi := 0, len(c)-1; lo < hi; {
		pivot, i, j := c[k].urgency, lo, hi
		for i <= j {
			for c[i].urgency > pivot {
				i++
			}
			for c[j].urgency < pivot {
				j--
			}
			if i <= j {
				c[i], c[j] = c[j], c[i]
				i, j = i+1, j-1
			}
		}
		if j < k {
			lo = i
		}
		if k < i {
			hi = j
		}
	}
}
