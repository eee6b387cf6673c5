package svm

import (
	"errors"

	"github.com/svmgpu/svmgpu/diag"
	"github.com/svmgpu/svmgpu/internal/numeric"
	"github.com/svmgpu/svmgpu/svm/internal/metrics"
	"github.com/svmgpu/svmgpu/svm/internal/multiclass"
	"github.com/svmgpu/svmgpu/svm/internal/trained"
)

// heldOut is the truth about one fold's held-out rows.
type heldOut struct {
	multiclass.Scheme
	positive         int // or noClass
	codes            []int32
	targets, weights []float64
	scaling          trained.Affine // of the targets, as measured on the fold's training rows
}

func (s *split) heldOut(rows []int32, positive int) *heldOut {
	weights := make([]float64, len(rows))
	for k, row := range rows {
		weights[k] = s.weight(row)
	}
	return &heldOut{s.scheme, positive, gather(s.Labels.Codes, rows), gather(s.targets, rows), weights, s.target}
}

// scorer measures one model at held-out rows. It keeps only what its metric needs of the
// decision values: the predicted classes, the predicted targets, or for AUC the values
// of the pairs that have the row's true class.
type scorer struct {
	*heldOut
	metric    Metric
	predicted []int32
	values    []float64
}

// take must be given consecutive blocks of the rows.
func (s *scorer) take(first int, d multiclass.Decisions) {
	switch s.metric {
	case MSE, R2:
		s.values = append(s.values, make([]float64, d.Rows)...)
		s.scaling.Predict(d, s.values[first:])
	case AUC:
		s.values = append(s.values, make([]float64, d.Rows*s.Classes)...)
		for r, class := range s.codes[first:][:d.Rows] {
			for other := range s.Classes {
				if other != int(class) {
					s.values[(first+r)*s.Classes+other] = s.Contrast(d, int(class), other, r)
				}
			}
		}
	default:
		s.predicted = append(s.predicted, make([]int32, d.Rows)...)
		s.Choose(d, s.predicted[first:])
	}
}

func (s *scorer) score() (float64, error) {
	tally := func() metrics.Tally { return metrics.NewTally(s.Classes, s.codes, s.predicted, s.weights) }
	switch s.metric {
	case Accuracy:
		return tally().Accuracy(), nil
	case BalancedAccuracy:
		return tally().BalancedAccuracy(), nil
	case F1:
		return tally().F1(s.positive), nil
	case AUC:
		if area, ok := metrics.AUC(s.Classes, s.codes, s.values, s.weights); ok {
			return area, nil
		}
		return 0, errors.New("auc needs two classes in every fold: use fewer folds")
	}
	mse, r2 := metrics.Errors(s.targets, s.values, s.weights)
	switch {
	case !numeric.Finite(mse) || !numeric.Finite(r2):
		return 0, errors.New("the squared errors overflow")
	case s.metric == MSE:
		return mse, nil
	case len(s.targets) < 2:
		return 0, diag.Errorf("r2 needs two rows in every fold: use fewer folds, or %v", diag.Metric.Is("mse"))
	}
	return r2, nil
}
