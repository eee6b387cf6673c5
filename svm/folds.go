package svm

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/svmgpu/svmgpu/dataset"
)

// cells cuts the training rows by stratum and by fold. They are a batch's groups,
// so the problems of every fold share their kernel values.
type cells struct {
	groups    [][]int32 // stratum by stratum, and never empty
	fold      []int     // of each group
	ofStratum [][]int   // each stratum's groups
}

// newCells returns the cells in which row i has the fold foldOf[i]. Nil is one fold.
func newCells(strata [][]int32, foldOf []int, folds int) *cells {
	c := &cells{ofStratum: make([][]int, len(strata))}
	for stratum, rows := range strata {
		byFold := [][]int32{rows}
		if foldOf != nil {
			byFold = make([][]int32, folds)
			for _, row := range rows {
				byFold[foldOf[row]] = append(byFold[foldOf[row]], row)
			}
		}
		for fold, group := range byFold {
			if len(group) > 0 {
				c.ofStratum[stratum] = append(c.ofStratum[stratum], len(c.groups))
				c.groups, c.fold = append(c.groups, group), append(c.fold, fold)
			}
		}
	}
	return c
}

// rows returns the rows of the folds that pass, stratum by stratum.
func (c *cells) rows(pass func(fold int) bool) (rows []int32) {
	for g, group := range c.groups {
		if pass(c.fold[g]) {
			rows = append(rows, group...)
		}
	}
	return rows
}

// checkSpread reports a class that holding out some fold would leave with no rows.
func (c *cells) checkSpread(classes []string, purpose string) error {
	for stratum, groups := range c.ofStratum {
		switch {
		case len(groups) > 1:
		case len(c.groups[groups[0]]) == 1:
			return fmt.Errorf("the class %q has one row, and %s needs at least two", classes[stratum], purpose)
		default:
			return fmt.Errorf("the class %q lies in one fold alone, and %s needs it in at least two", classes[stratum], purpose)
		}
	}
	return nil
}

// shuffled returns a copy of the strata, each in a random order.
func shuffled(strata [][]int32, seed uint64) [][]int32 {
	random, out := rand.New(rand.NewPCG(seed, 0)), make([][]int32, len(strata))
	for stratum, rows := range strata {
		rows = slices.Clone(rows)
		random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
		out[stratum] = rows
	}
	return out
}

// stratifiedFolds gives each fold a run of each stratum's rows, as scikit-learn's
// StratifiedKFold does. The runs are as long as dealing all the rows out in turn
// would make them, so that the folds' sizes differ by one at most.
func stratifiedFolds(strata [][]int32, folds int) []int {
	byFirstRow := slices.SortedFunc(slices.Values(strata), func(a, b []int32) int { return cmp.Compare(a[0], b[0]) })
	total := 0
	for _, rows := range strata {
		total += len(rows)
	}
	foldOf, dealt := make([]int, total), 0
	for _, rows := range byFirstRow {
		lengths := make([]int, folds)
		for range rows {
			lengths[dealt%folds]++
			dealt++
		}
		for fold, length := range lengths {
			for _, row := range rows[:length] {
				foldOf[row] = fold
			}
			rows = rows[length:]
		}
	}
	return foldOf
}

// groupedFolds keeps each group in one fold. From the largest down, a group goes
// to the fold with the fewest rows, as in scikit-learn's GroupKFold.
func groupedFolds(groups dataset.Labels, folds int) ([]int, error) {
	members, err := groupByClass(groups)
	if err != nil {
		return nil, err
	}
	if len(members) < folds {
		return nil, fmt.Errorf("%d groups cannot fill %d folds", len(members), folds)
	}
	slices.SortStableFunc(members, func(a, b []int32) int { return cmp.Compare(len(a), len(b)) })
	foldOf, sizes := make([]int, len(groups.Codes)), make([]int, folds)
	for _, rows := range slices.Backward(members) {
		fold := slices.Index(sizes, slices.Min(sizes))
		sizes[fold] += len(rows)
		for _, row := range rows {
			foldOf[row] = fold
		}
	}
	return foldOf, nil
}
