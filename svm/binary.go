package svm

import (
	"fmt"
	"slices"

	"github.com/svmgpu/svmgpu/svm/internal/multiclass"
)

// binary is the rows of one of a classifier's problems.
type binary struct {
	groups []int
	// negative and positive are the total weights of the two sides.
	negative, positive float64
	// weigh sets each bound to c times its row's weight, with the sign of its side. bound must start as zeros.
	weigh func(bound []float64, c float64)
}

func (s *split) binary(pair multiclass.Pair) binary {
	pos := s.parts[pair.Later]
	if pair.First == Rest {
		return s.againstRest(int32(pair.Later), pos)
	}
	neg := s.parts[pair.First]
	return binary{slices.Concat(neg.groups, pos.groups), neg.weight, pos.weight, func(bound []float64, c float64) {
		s.weigh(bound[s.weigh(bound, neg, -c):], pos, c)
	}}
}

func (s *split) againstRest(class int32, pos part) binary {
	b := binary{negative: s.weightOfRows - pos.weight/pos.factor, positive: pos.weight}
	for fold := range s.byFold() {
		if fold != s.held {
			b.groups = append(b.groups, fold)
		}
	}
	b.weigh = func(bound []float64, c float64) {
		for _, fold := range b.groups {
			rows := s.byFold()[fold]
			for v, row := range rows {
				if scale := -c; s.trains(row) {
					if s.Labels.Codes[row] == class {
						scale = c * pos.factor
					}
					bound[v] = scale * s.weight(row)
				}
			}
			bound = bound[len(rows):]
		}
	}
	return b
}

func (s *split) describe(pair multiclass.Pair) string {
	if pair.First == Rest {
		return fmt.Sprintf("the class %q and the rest", s.Labels.Names[pair.Later])
	}
	return fmt.Sprintf("the classes %q and %q", s.Labels.Names[pair.First], s.Labels.Names[pair.Later])
}
