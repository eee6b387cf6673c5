package multiclass

import (
	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/internal/numeric"
)

// Decisions holds decision values at consecutive rows. Function p has the value
// Sums[p*Stride+r] + Intercepts[p] at row r.
type Decisions struct {
	Sums         []float64
	Stride, Rows int
	Intercepts   []float64
}

// Value returns the value of function p at row r.
func (d Decisions) Value(p, r int) float64 { return d.Sums[p*d.Stride+r] + d.Intercepts[p] }

// Functions returns count of the functions, starting at first.
func (d Decisions) Functions(first, count int) Decisions {
	d.Sums, d.Intercepts = d.Sums[first*d.Stride:], d.Intercepts[first:][:count]
	return d
}

// Vote writes each row's class. A value of zero or more is a vote for its pair's
// positive class. As in LIBSVM, the lowest class wins a tie.
func (d Decisions) Vote(classes int, winners []int32) {
	if classes == 2 {
		for r, sum := range d.Sums[:d.Rows] {
			winners[r] = int32(numeric.OneIf(sum+d.Intercepts[0] >= 0))
		}
		return
	}
	votes := make([]int32, classes*d.Rows)
	for p, pair := range Pairs(classes) {
		tally(votes[pair.First*d.Rows:], votes[pair.Later*d.Rows:], d.Sums[p*d.Stride:][:d.Rows], d.Intercepts[p])
	}
	// Packing the votes and the class into one number finds the winner without a branch.
	const limit = dataset.MaxClasses
	for r := range d.Rows {
		var best int32
		for class := range classes {
			best = max(best, votes[class*d.Rows+r]*limit+int32(limit-1-class))
		}
		winners[r] = limit - 1 - best%limit
	}
}

func tally(first, later []int32, sums []float64, intercept float64) {
	first, later = first[:len(sums)], later[:len(sums)]
	for r, sum := range sums {
		var vote int32 // set without a branch, which would be mispredicted
		if sum+intercept >= 0 {
			vote = 1
		}
		first[r] += 1 - vote
		later[r] += vote
	}
}

// Record writes the decision values, row by row.
func (d Decisions) Record(values []float64) {
	for p, intercept := range d.Intercepts {
		for r, sum := range d.Sums[p*d.Stride:][:d.Rows] {
			values[r*len(d.Intercepts)+p] = sum + intercept
		}
	}
}
