package svm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/diag"
	"github.com/svmgpu/svmgpu/internal/numeric"
	"github.com/svmgpu/svmgpu/svm/internal/trained"
)

// training is a checked set, in which every row has a positive weight.
type training struct {
	*dataset.Set
	// x is what the solver sees, before scaling: X, or for a precomputed kernel its
	// square part, which has the given columns.
	x       dataset.Matrix
	columns []int32
	// strata lists each class's rows, or all the rows if the type has no classes.
	strata [][]int32
	// classWeights has a factor for each class, or is nil.
	classWeights []float64
	targets      []float64 // of a regression
}

// newTraining checks a set against valid options. Rows of no weight are deleted,
// so that they affect neither the classes, nor the scaling, nor gamma.
func newTraining(ctx context.Context, set *dataset.Set, o Options) (t *training, err error) {
	if set, err = checkedSet(set, o); err != nil {
		return nil, err
	}
	classWeights, err := weightsByClass(set.Labels, o.ClassWeights)
	if err != nil {
		return nil, err
	}
	if slices.Contains(set.Weights, 0) || slices.Contains(classWeights, 0) {
		if set, classWeights, err = dropWeightless(set, classWeights, o.Threads); err != nil {
			return nil, err
		}
	}
	t = &training{Set: set, x: set.X, classWeights: classWeights}
	if o.Kernel == Precomputed {
		if t.x, t.columns, err = squareKernel(ctx, set, o.resources()); err != nil {
			return nil, err
		}
	}
	if o.Type.IsClassifier() {
		if err := cmp.Or(refuseNaN(set.Labels.Names), set.CheckClasses(), trained.CheckClasses(set.Labels.Names, o.Multiclass == OneVsRest)); err != nil {
			return nil, diag.InData("", err)
		}
		t.strata, err = groupByClass(set.Labels)
		return t, err
	}
	t.strata = [][]int32{allRows(set.X)}
	if o.Type.IsRegressor() {
		t.targets, err = set.Labels.Numbers()
	}
	return t, err
}

// weight returns a row's own weight.
func (t *training) weight(row int32) float64 {
	if t.Weights == nil {
		return 1
	}
	return t.Weights[row]
}

func allRows(x dataset.Matrix) []int32 {
	n, _ := x.Dims()
	return numeric.Range(0, n)
}

// weightsByClass returns each class's weight, or nil if none is given.
func weightsByClass(labels dataset.Labels, given map[string]float64) ([]float64, error) {
	if len(given) == 0 {
		return nil, nil
	}
	weights, named := slices.Repeat([]float64{1}, len(labels.Names)), map[int]bool{}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		class := labels.Find(name)
		if class < 0 {
			return nil, diag.ClassWeights.Errorf("names %q, and no row has that label", name)
		}
		if named[class] {
			return nil, diag.ClassWeights.Errorf("names the class %q twice", name)
		}
		weights[class], named[class] = given[name], true
	}
	return weights, nil
}

// dropWeightless returns the rows that have weight, and their classes' weights.
func dropWeightless(set *dataset.Set, classWeights []float64, threads int) (*dataset.Set, []float64, error) {
	rows := slices.DeleteFunc(allRows(set.X), func(row int32) bool {
		return set.Weights != nil && set.Weights[row] == 0 || classWeights != nil && classWeights[set.Labels.Codes[row]] == 0
	})
	if len(rows) == 0 {
		return nil, nil, diag.DataErrorf("every row has a weight of zero")
	}
	kept := set.Refill(rows).TakeOn(rows, threads)
	if classWeights == nil {
		return kept, nil, nil
	}
	keptWeights := make([]float64, len(kept.Labels.Names))
	for k, row := range rows {
		keptWeights[kept.Labels.Codes[k]] = classWeights[set.Labels.Codes[row]]
	}
	return kept, keptWeights, nil
}

// checkedSet returns a copy of a valid set in which the groups, and a classifier's
// labels, have names and codes.
func checkedSet(set *dataset.Set, o Options) (*dataset.Set, error) {
	set = new(*cmp.Or(set, &dataset.Set{}))
	if set.Groups = set.Groups.AsClasses(); o.Type.IsClassifier() {
		set.Labels = set.Labels.AsClasses()
	}
	return set, diag.InData("", checkSet(set, o))
}

func checkSet(set *dataset.Set, o Options) error {
	if err := dataset.Validate(set.X, o.Threads); err != nil {
		return err
	}
	rows, cols := set.X.Dims()
	switch {
	case rows == 0:
		return errors.New("the training data has no rows")
	case cols == 0:
		return errors.New("the training data has no features")
	case set.Labels.Len() == 0 && o.Type != OneClass:
		return errors.New("the training data has no labels")
	}
	if row := slices.IndexFunc(set.Weights, func(w float64) bool { return checkWeight(w) != nil }); row >= 0 {
		return diag.DataErrorf("the weight of %v %w", diag.Row(row), checkWeight(set.Weights[row]))
	}
	if row := slices.IndexFunc(set.Origin, func(origin int32) bool { return origin < 0 }); row >= 0 {
		return diag.DataErrorf("%v has the negative origin %d", diag.Row(row), set.Origin[row])
	}
	return cmp.Or(
		checkPerRow("labels", set.Labels.Codes, rows), checkPerRow("targets", set.Labels.Targets, rows), checkPerRow("origins", set.Origin, rows),
		checkPerRow("weights", set.Weights, rows), checkPerRow("groups", set.Groups.Codes, rows),
		set.Labels.Validate(), set.Groups.Validate(), set.Schema().Validate())
}

// checkPerRow checks the length of a list that is nil or has an item for each row.
func checkPerRow[T any](what string, items []T, rows int) error {
	if items != nil && len(items) != rows {
		return fmt.Errorf("the training data has %d %s for %d rows", len(items), what, rows)
	}
	return nil
}

// leastWeight is the smallest normal float64. Under it, digits are lost and reciprocals overflow.
const leastWeight = 0x1p-1022

// checkWeight's error reads on from a subject.
func checkWeight(weight float64) error {
	switch {
	case !nonNegative(weight):
		return fmt.Errorf("must be finite and not negative, not %v", weight)
	case weight > 0 && weight < leastWeight:
		return fmt.Errorf("is %v, too small to compute with: make it 0, or scale the weights up", weight)
	}
	return nil
}
