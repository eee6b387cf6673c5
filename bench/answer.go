package main

import (
	"fmt"
	"math"
	"strings"
)

// answer is what scikit-learn reaches in float64. A zero field is not checked.
type answer struct {
	Accuracy  float64 `json:"accuracy"`
	Inliers   float64 `json:"inliers"`
	MSE       float64 `json:"mse"`
	Objective float64 `json:"objective"`
}

// mismatch says how m differs from the answer, or is empty.
func (a *answer) mismatch(m *measurement) string {
	const shareSlack = 0.00025 // 0.02 points, and the rounding of the answer to 0.01
	var faults []string
	compare := func(got *float64, want, slack float64, wanted string) {
		if want != 0 && (got == nil || math.Abs(*got-want) > slack) {
			faults = append(faults, wanted)
		}
	}
	compare(m.Accuracy, a.Accuracy, shareSlack, "accuracy should be "+percent(&a.Accuracy))
	compare(m.Inliers, a.Inliers, shareSlack, "inliers should be "+percent(&a.Inliers))
	compare(m.MSE, a.MSE, 1e-3*a.MSE, fmt.Sprintf("MSE should be %.4g", a.MSE))
	compare(m.Objective, a.Objective, 1e-4*math.Abs(a.Objective), fmt.Sprintf("objective should be %.2f", a.Objective))
	return strings.Join(faults, ", ")
}
