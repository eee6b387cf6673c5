package svm

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/diag"
	"github.com/svmgpu/svmgpu/internal/numeric"
)

// groupByClass is rowsByCode for classes, none of which may be empty.
func groupByClass(labels dataset.Labels) ([][]int32, error) {
	classes := rowsByCode(labels)
	if class := slices.IndexFunc(classes, func(rows []int32) bool { return len(rows) == 0 }); class >= 0 {
		return nil, diag.DataErrorf("the class %q has no rows", labels.Names[class])
	}
	return classes, nil
}

// rowsByCode returns the rows that have each name, in ascending order.
func rowsByCode(labels dataset.Labels) [][]int32 {
	counts := make([]int, len(labels.Names))
	for _, code := range labels.Codes {
		counts[code]++
	}
	lists, room := make([][]int32, len(counts)), make([]int32, len(labels.Codes))
	for code, count := range counts {
		lists[code], room = room[:0:count], room[count:]
	}
	for row, code := range labels.Codes {
		lists[code] = append(lists[code], int32(row))
	}
	return lists
}

// refuseNaN reports a NaN or an infinity among classes that are all numbers, where it can
// only stand for a missing label. Among words, "nan" may be a name.
func refuseNaN(names []string) (err error) {
	for _, name := range names {
		value, notNumber := strconv.ParseFloat(name, 64)
		if notNumber != nil {
			return nil //nolint:nilerr // A word is a class.
		}
		if !numeric.Finite(value) {
			err = fmt.Errorf("the label %s cannot be a class: leave out the rows that have it", name)
		}
	}
	return err
}
