package svm

// rowsPerBallot keeps a ballot's votes in the nearest cache.
const rowsPerBallot = 512

// ballot is the decision functions at consecutive rows: pair p's value at row r
// is sums[p*stride+r] + intercepts[p].
type ballot struct {
	sums         []float64
	stride, rows int
	intercepts   []float64
}

func (b ballot) value(p, r int) float64 { return b.sums[p*b.stride+r] + b.intercepts[p] }

// functions returns the ballot of count of b's functions, from first.
func (b ballot) functions(first, count int) ballot {
	b.sums, b.intercepts = b.sums[first*b.stride:], b.intercepts[first:][:count]
	return b
}

// regress writes each row's prediction.
func (b ballot) regress(target affine, predictions []float64) {
	for r := range b.rows {
		predictions[r] = target.apply(b.value(0, r))
	}
}

// elect writes each row's class. A value of zero or more is a vote for its
// pair's later class, and a tie goes to the first of the leaders.
func (b ballot) elect(classes int, winners []int32) {
	votes := make([]int32, classes*b.rows)
	for p, pair := range pairs(classes) {
		tally(votes[pair.First*b.rows:], votes[pair.Later*b.rows:], b.sums[p*b.stride:][:b.rows], b.intercepts[p])
	}
	// The greatest of votes×MaxClasses − class has the most votes, then the least class.
	for r := range b.rows {
		var best int32
		for class := range classes {
			best = max(best, votes[class*b.rows+r]*MaxClasses+int32(MaxClasses-1-class))
		}
		winners[r] = MaxClasses - 1 - best%MaxClasses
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

// record writes the decision values, row by row.
func (b ballot) record(values []float64) {
	for p, intercept := range b.intercepts {
		for r, sum := range b.sums[p*b.stride:][:b.rows] {
			values[r*len(b.intercepts)+p] = sum + intercept
		}
	}
}
