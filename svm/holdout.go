package svm

import (
	"fmt"
	"math"
	"slices"

	"github.com/svmgpu/svmgpu/dataset"
)

// Holdout sets a random fraction of the rows aside for testing, as o.Seed decides.
// For a classifier it takes that fraction of each class, but never its last row.
// Both sets keep the rows' order.
func Holdout(set *dataset.Set, fraction float64, o Options) (train, test *dataset.Set, err error) {
	if !(fraction > 0 && fraction < 1) {
		return nil, nil, fmt.Errorf("the fraction to hold out must be between 0 and 1, not %v", fraction)
	}
	if err := checkSet(set, o.Type); err != nil {
		return nil, nil, err
	}
	strata := [][]int32{allRows(set.X)}
	if o.Type.IsClassifier() {
		if err := refuseMeasurements(set.Labels); err != nil {
			return nil, nil, err
		}
		if strata, err = groupByClass(set.Labels); err != nil {
			return nil, nil, err
		}
	}
	var kept, held []int32
	for _, rows := range shuffled(strata, o.Seed) {
		// Rounding the running total keeps small classes from all rounding one way.
		due := int(math.Round(fraction*float64(len(kept)+len(held)+len(rows)))) - len(held)
		due = min(due, len(rows)-1)
		held, kept = append(held, rows[:due]...), append(kept, rows[due:]...)
	}
	if len(held) == 0 {
		return nil, nil, fmt.Errorf("holding out %v of %d rows leaves none to test on", fraction, len(kept))
	}
	slices.Sort(kept)
	slices.Sort(held)
	set = set.Refill(kept)
	return set.Take(kept), set.Take(held), nil
}
