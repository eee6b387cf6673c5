package svm

import (
	"sync"

	"github.com/svmgpu/svmgpu/diag"
)

// cells partitions the training rows by stratum (usually a class) and by fold. Each cell
// is one of a batch's groups of rows, so the problems of every fold share kernel values.
type cells struct {
	groups    [][]int32 // stratum by stratum, and never empty
	fold      []int     // of each group
	ofStratum [][]int   // each stratum's groups
	// byFold joins each fold's cells, stratum by stratum. Every one-vs-rest problem has all the classes, so
	// these are its groups.
	byFold func() [][]int32
}

// newCells returns the cells in which row i has the fold foldOf[i]. A nil foldOf
// puts every row in fold 0.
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
	c.byFold = sync.OnceValue(func() (joined [][]int32) {
		for fold := range folds {
			joined = append(joined, c.rows(func(f int) bool { return f == fold }))
		}
		return joined
	})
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
func (c *cells) checkSpread(classes []string, purpose any) error {
	for stratum, groups := range c.ofStratum {
		switch {
		case len(groups) > 1:
		case len(c.groups[groups[0]]) == 1:
			return diag.DataErrorf("the class %q has one row, and %v needs at least two", classes[stratum], purpose)
		default:
			return diag.DataErrorf("the class %q lies in one fold alone, as each group stays whole, and %v needs it in at least two", classes[stratum], purpose)
		}
	}
	return nil
}
