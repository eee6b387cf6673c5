// Package metrics scores predictions against the truth, with scikit-learn's definitions.
package metrics

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/integrate"
	"gonum.org/v1/gonum/stat"

	"github.com/svmgpu/svmgpu/svm/internal/multiclass"
)

// Errors returns the mean squared error and R². Nil weights are ones. As
// in scikit-learn, a constant truth has an R² of 1 if it is met, and otherwise 0.
func Errors(truth, predicted, weights []float64) (mse, r2 float64) {
	squares := floats.SubTo(make([]float64, len(truth)), predicted, truth)
	floats.Mul(squares, squares)
	switch mse = stat.Mean(squares, weights); {
	case mse == 0:
		return 0, 1
	case floats.Min(truth) == floats.Max(truth):
		return mse, 0
	}
	return mse, 1 - mse/stat.PopVariance(truth, weights)
}

// Tally holds, for each class, the weight of the rows that have it, of those that were
// predicted as it, and of those that are both.
type Tally struct{ actual, predicted, right []float64 }

// NewTally counts the rows, each by its weight.
func NewTally(classes int, truth, predicted []int32, weights []float64) Tally {
	t := Tally{make([]float64, classes), make([]float64, classes), make([]float64, classes)}
	for row, class := range truth {
		t.actual[class] += weights[row]
		t.predicted[predicted[row]] += weights[row]
		if class == predicted[row] {
			t.right[class] += weights[row]
		}
	}
	return t
}

// Accuracy returns the share of the weight that was predicted rightly.
func (t Tally) Accuracy() float64 { return floats.Sum(t.right) / floats.Sum(t.actual) }

// BalancedAccuracy returns the mean of the classes' recalls.
func (t Tally) BalancedAccuracy() float64 { return meanRatio(t.right, t.actual) }

// F1 returns the F1 score of the positive class or, if that is negative, the macro average.
func (t Tally) F1(positive int) float64 {
	both := floats.AddTo(make([]float64, len(t.actual)), t.actual, t.predicted)
	if positive >= 0 {
		return 2 * meanRatio(t.right[positive:][:1], both[positive:][:1])
	}
	return 2 * meanRatio(t.right, both)
}

// meanRatio leaves out the classes whose ratio is 0/0.
func meanRatio(parts, wholes []float64) float64 {
	sum, count := 0.0, 0.0
	for i, whole := range wholes {
		if whole > 0 {
			sum, count = sum+parts[i]/whole, count+1
		}
	}
	return sum / max(1, count)
}

// LogLoss returns one row's loss, given the probability of its true class. As in
// scikit-learn, the probability is clipped at float64's epsilon.
func LogLoss(probability float64) float64 { return -math.Log(max(0x1p-52, probability)) }

// AUC returns the area under the ROC curve, as a mean over the pairs of classes that have
// rows, and whether there is such a pair. values[row*classes+other] is the decision value
// of the pair that the row's true class makes with the other class.
func AUC(classes int, truth []int32, values, weights []float64) (float64, bool) {
	members := make([][]int, classes)
	for row, class := range truth {
		members[class] = append(members[class], row)
	}
	var areas []float64
	for _, pair := range multiclass.Pairs(classes) {
		if members[pair.First] == nil || members[pair.Later] == nil {
			continue
		}
		var v, w []float64
		var isPositive []bool
		for _, side := range [][2]int{{pair.First, pair.Later}, {pair.Later, pair.First}} {
			for _, row := range members[side[0]] {
				v, w, isPositive = append(v, values[row*classes+side[1]]), append(w, weights[row]), append(isPositive, side[0] == pair.Later)
			}
		}
		stat.SortWeightedLabeled(v, isPositive, w)
		truePositives, falsePositives, _ := stat.ROC(nil, v, isPositive, w)
		areas = append(areas, integrate.Trapezoidal(falsePositives, truePositives))
	}
	return stat.Mean(areas, nil), areas != nil
}
