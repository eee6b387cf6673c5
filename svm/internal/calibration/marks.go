package calibration

import (
	"slices"

	"github.com/svmgpu/svmgpu/svm/internal/multiclass"
)

// DensityMarks is how many marks LIBSVM gives a one-class model for probabilities.
// They are decision values at evenly spaced ranks of its training rows, half of
// them on each side of zero.
const DensityMarks = 10

// FromMarks writes each row's probabilities of being an outlier and an inlier, as LIBSVM
// reads them off the marks.
func FromMarks(d multiclass.Decisions, marks, probabilities []float64) {
	const least = 0.001 // LIBSVM's floor for either probability
	for r := range d.Rows {
		value := d.Value(0, r)
		inlier := 1 - least
		if above := slices.IndexFunc(marks, func(mark float64) bool { return value < mark }); above >= 0 {
			inlier = max(least, float64(above)/DensityMarks)
		}
		probabilities[2*r], probabilities[2*r+1] = 1-inlier, inlier
	}
}
