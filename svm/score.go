package svm

import (
	"slices"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/diag"
	"github.com/svmgpu/svmgpu/internal/numeric"
	"github.com/svmgpu/svmgpu/internal/quote"
	"github.com/svmgpu/svmgpu/svm/internal/metrics"
)

// Score compares predictions with the truth.
type Score struct {
	Rows int
	// MSE and R2 are a regression's mean squared error and coefficient of
	// determination. The fields below them are for classes.
	MSE, R2 float64

	Correct int
	// Unseen counts the rows whose label is none of the model's classes. They are
	// wrong, and are not in Confusion.
	Unseen int
	// Confusion[i][j] counts the rows of class i that were predicted as class j.
	// It is nil for more than MaxClasses classes.
	Confusion [][]int
	// LogLoss is the mean of −ln(the true class's probability) over the rows in
	// Confusion, if the predictions have Probabilities.
	LogLoss float64
}

// Accuracy returns the share of the rows that were right, from 0 to 1.
func (s *Score) Accuracy() float64 { return float64(s.Correct) / float64(s.Rows) }

// Score compares the predictions with their rows' labels. A label matches the
// class that [dataset.Labels.Find] gives, so "1.0" matches "+1".
func (p *Predictions) Score(truth dataset.Labels) (*Score, error) {
	if truth.Len() == 0 {
		return nil, diag.DataErrorf("there are no labels to score against")
	}
	if truth.Len() != p.Rows() {
		return nil, diag.DataErrorf("there are %d labels for %d predictions", truth.Len(), p.Rows())
	}
	if err := truth.Validate(); err != nil {
		return nil, err
	}
	if p.Targets == nil {
		return p.scoreClasses(truth.AsClasses()), nil
	}
	targets, err := truth.Numbers()
	if err != nil {
		return nil, err
	}
	s := &Score{Rows: len(targets)}
	s.MSE, s.R2 = metrics.Errors(targets, p.Targets, nil)
	return s, nil
}

func (p *Predictions) scoreClasses(truth dataset.Labels) *Score {
	joint := dataset.NewLabels(slices.Concat(p.Names, truth.Names))
	classOf := slices.Repeat([]int{-1}, len(joint.Names))
	for class, code := range joint.Codes[:len(p.Names)] {
		classOf[code] = class
	}
	s := &Score{Rows: len(p.Codes)}
	if len(p.Names) <= MaxClasses {
		for range p.Names {
			s.Confusion = append(s.Confusion, make([]int, len(p.Names)))
		}
	}
	for row, predicted := range p.Codes {
		class := classOf[joint.Codes[len(p.Names)+int(truth.Codes[row])]]
		if class < 0 {
			s.Unseen++
			continue
		}
		if s.Correct += numeric.OneIf(class == int(predicted)); s.Confusion != nil {
			s.Confusion[class][predicted]++
		}
		if p.Probabilities != nil {
			s.LogLoss += metrics.LogLoss(p.Probabilities.Row(row, nil).Value[class])
		}
	}
	s.LogLoss /= float64(max(1, s.Rows-s.Unseen))
	return s
}

// Assessment is what can be said of a model's predictions, with or without labels.
type Assessment struct {
	// Score is nil if there are no labels, or if a one-class model is given labels other
	// than 1 and -1, which are then not about outliers.
	Score *Score
	// Inliers is the share of the rows that a one-class model accepts. Other types have nil.
	Inliers *float64
	// Warnings names any labels that are none of the model's classes.
	Warnings []diag.Warning
}

// Assess scores predictions that m made, as far as their labels allow. truth may be empty.
func (m *Model) Assess(p *Predictions, truth dataset.Labels) (a Assessment, err error) {
	oneClass := m.parts.Type == OneClass
	if oneClass && p.Rows() > 0 {
		inliers := 0
		for _, code := range p.Codes {
			inliers += int(code)
		}
		a.Inliers = new(float64(inliers) / float64(p.Rows()))
	}
	if truth.Len() == 0 {
		return a, nil
	}
	switch a.Score, err = p.Score(truth); {
	case err != nil || a.Score.Unseen == 0:
	case oneClass:
		a.Score = nil
	default:
		a.Warnings = []diag.Warning{warnOfUnseen(truth.AsClasses(), p.Labels)}
	}
	return a, err
}

// warnOfUnseen shows the labels that a model lacks beside its classes.
func warnOfUnseen(truth, classes dataset.Labels) diag.Warning {
	unseen := slices.DeleteFunc(slices.Clone(truth.Names), func(name string) bool { return classes.Find(name) >= 0 })
	for _, name := range unseen[:min(len(unseen), quote.MostItems)] {
		if alike := classes.FindAlike(name); alike >= 0 {
			return diag.UnseenLabels.Warnf("the label %+.40q counts as wrong, though it looks like the model's class %+.40q: spell them alike", name, classes.Names[alike])
		}
	}
	return diag.UnseenLabels.Warnf("the model lacks the labels %s, which count as wrong; its classes are %s",
		quote.Items(unseen, "%.40q"), quote.Items(classes.Names, "%.40q"))
}

// CheckLabels reports labels against which a model of the given type cannot be scored.
// Call it on a test set before a long fit.
func CheckLabels(set *dataset.Set, kind Type) (err error) {
	if kind.IsClassifier() {
		err = set.CheckClasses()
	} else if kind.IsRegressor() && set.Labels.Len() > 0 {
		_, err = set.Labels.Numbers()
	}
	return err
}
