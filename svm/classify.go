package svm

import (
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/solver"
)

// MaxClasses is the most classes that a model can have. They make 499,500 pairs.
const MaxClasses = 1000

// oneAgainstOne returns a C-SVC problem for each pair of groups:
//
//	minimise ½αᵀQα − Σα   with yᵀα = 0 and 0 ≤ α ≤ c,
//
// where y is −1 in the pair's first group and +1 in its later one.
func oneAgainstOne(groups [][]int32, c float64) []solver.Problem {
	problems := make([]solver.Problem, pairCount(len(groups)))
	for p, pair := range pairs(len(groups)) {
		negatives := len(groups[pair.First])
		problems[p] = solver.Problem{
			Groups: []int{pair.First, pair.Later},
			Fill: func(bound, linear, _ []float64) {
				for v := range negatives {
					bound[v], linear[v] = -c, 1
				}
				for v := negatives; v < len(bound); v++ {
					bound[v], linear[v] = c, -1
				}
			},
		}
	}
	return problems
}

// groupByClass returns each class's rows, in ascending order.
func groupByClass(labels dataset.Labels) ([][]int32, error) {
	const fewClasses = 20 // are believable even with a row each
	rows, classes := len(labels.Codes), len(labels.Names)
	if classes > fewClasses && classes > rows/5*4 {
		return nil, fmt.Errorf("%d different labels in %d rows look like a target for regression, "+
			"or the wrong column (--label-column), and not like classes", classes, rows)
	}
	if err := checkClasses(labels.Names); err != nil {
		return nil, err
	}
	if err := checkCodes(labels); err != nil {
		return nil, err
	}
	counts := make([]int, classes)
	for _, code := range labels.Codes {
		counts[code]++
	}
	groups, room := make([][]int32, classes), make([]int32, rows)
	for class, count := range counts {
		if count == 0 {
			return nil, fmt.Errorf("the class %q has no rows", labels.Names[class])
		}
		groups[class], room = room[:0:count], room[count:]
	}
	for row, code := range labels.Codes {
		groups[code] = append(groups[code], int32(row))
	}
	return groups, nil
}

// checkClasses reports names that cannot be a model's classes.
func checkClasses(names []string) error {
	switch {
	case len(names) == 0:
		return errors.New("there are no classes, and a classifier needs at least two")
	case len(names) == 1:
		return fmt.Errorf("there is only one class, %q, and a classifier needs at least two", names[0])
	case len(names) > MaxClasses:
		return fmt.Errorf("%d classes are over the limit of %d; labels that are measurements call for regression",
			len(names), MaxClasses)
	}
	for _, name := range names {
		if !utf8.ValidString(name) {
			return fmt.Errorf("the label %q is not UTF-8 text", name)
		}
	}
	if distinct := len(dataset.NewLabels(names).Names); distinct != len(names) {
		return fmt.Errorf("%d class names spell only %d different classes", len(names), distinct)
	}
	return nil
}

func checkCodes(labels dataset.Labels) error {
	for row, code := range labels.Codes {
		if code < 0 || int(code) >= len(labels.Names) {
			return fmt.Errorf("row %d (counting from 0) has the label code %d, with %d classes", row, code, len(labels.Names))
		}
	}
	return nil
}
