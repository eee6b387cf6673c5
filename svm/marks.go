package svm

import "slices"

// densityMarks is how many marks LIBSVM gives a one-class model for probabilities.
// They are decision values at evenly spaced ranks of its training rows, half of
// them on each side of zero.
const densityMarks = 10

// grade writes each row's probabilities of being an outlier and an inlier, as LIBSVM
// reads them off the marks.
func (b ballot) grade(marks, probabilities []float64) {
	const least = 0.001
	for r := range b.rows {
		value := b.value(0, r)
		inlier := 1 - least
		if above := slices.IndexFunc(marks, func(mark float64) bool { return value < mark }); above >= 0 {
			inlier = max(least, float64(above)/densityMarks)
		}
		probabilities[2*r], probabilities[2*r+1] = 1-inlier, inlier
	}
}
