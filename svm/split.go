package svm

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/svmgpu/svmgpu/svm/internal/multiclass"
	"github.com/svmgpu/svmgpu/svm/internal/trained"
)

// noFold is the fold that a split of all the rows holds out.
const noFold = -1

// split is the rows that train while one fold is held out, and all that is
// derived from them alone.
type split struct {
	*training
	*cells
	scheme       multiclass.Scheme
	held         int     // the fold that is left out, or noFold
	parts        []part  // one for each stratum
	weightOfRows float64 // without the classes' weights
	target       trained.Affine
	idle         func(row int32) bool // reports rows that stay in the problems with no weight; may be nil
}

// part is the rows of one stratum in a split.
type part struct {
	groups []int
	factor float64 // the class's weight
	weight float64 // of all the rows, with the factor
}

func newSplit(t *training, c *cells, heldOut int, idle func(row int32) bool, o Options) *split {
	s := &split{training: t, cells: c, parts: make([]part, len(c.ofStratum)), target: trained.Affine{Scale: 1}, idle: idle}
	s.scheme, s.held = multiclass.NewScheme(len(s.parts), o.Multiclass == OneVsRest), heldOut
	weights := make([]float64, len(s.parts))
	for stratum, groups := range c.ofStratum {
		for _, g := range groups {
			if c.fold[g] == heldOut {
				continue
			}
			s.parts[stratum].groups = append(s.parts[stratum].groups, g)
			for _, row := range c.groups[g] {
				if s.trains(row) {
					weights[stratum] += t.weight(row)
				}
			}
		}
	}
	mean := floats.Sum(weights) / float64(len(weights))
	for stratum, weight := range weights {
		factor := 1.0
		if o.Balanced {
			factor = mean / weight
		} else if t.classWeights != nil {
			factor = t.classWeights[stratum]
		}
		s.parts[stratum].factor, s.parts[stratum].weight, s.weightOfRows = factor, factor*weight, s.weightOfRows+weight
	}
	if o.ScaleTarget {
		s.target = t.measureTargets(c.rows(func(fold int) bool { return fold != heldOut }))
	}
	return s
}

// batchGroups returns the groups that the split's problems refer to.
func (s *split) batchGroups() [][]int32 {
	if s.scheme.OneVsRest {
		return s.byFold()
	}
	return s.groups
}

func (s *split) trains(row int32) bool { return s.idle == nil || !s.idle(row) }

// measureTargets returns the mean and the standard deviation of the rows' targets. For
// constant targets the scale is 1.
func (t *training) measureTargets(rows []int32) trained.Affine {
	mean, deviation := stat.PopMeanStdDev(gather(t.targets, rows), gather(t.Weights, rows))
	const rounding = 1e-14 // of the mean: a few dozen times float64's epsilon
	if deviation <= rounding*math.Abs(mean) {
		deviation = 0
	}
	return trained.Affine{Offset: mean, Scale: cmp.Or(deviation, 1)}
}

// gather returns the values at the given rows, or nil if values is nil.
func gather[T any](values []T, rows []int32) []T {
	if values == nil {
		return nil
	}
	out := make([]T, len(rows))
	for k, row := range rows {
		out[k] = values[row]
	}
	return out
}

// weigh sets each bound to scale times the weight of one of a part's rows, and returns
// the number of rows. bound must start as zeros, which idle rows keep.
func (s *split) weigh(bound []float64, p part, scale float64) (n int) {
	scale *= p.factor
	for _, g := range p.groups {
		for _, row := range s.groups[g] {
			if s.trains(row) {
				bound[n] = scale * s.weight(row)
			}
			n++
		}
	}
	return n
}
