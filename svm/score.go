package svm

import (
	"errors"
	"fmt"

	"github.com/svmgpu/svmgpu/dataset"
)

// Score compares predictions with the truth.
type Score struct {
	Rows, Correct int
	// Unseen counts the rows whose label is none of the model's classes. They are
	// wrong, and are not in Confusion.
	Unseen int
	// Confusion[i][j] counts the rows of class i that were predicted as class j.
	Confusion [][]int
}

// Accuracy returns the share of the rows that were right, from 0 to 1.
func (s *Score) Accuracy() float64 { return float64(s.Correct) / float64(s.Rows) }

// Score compares the predictions with their rows' labels. A label matches the
// class that [dataset.Labels.Find] gives, so "1.0" matches "+1".
func (p *Predictions) Score(truth dataset.Labels) (*Score, error) {
	if len(truth.Codes) == 0 {
		return nil, errors.New("there are no labels to score against")
	}
	if len(truth.Codes) != len(p.Codes) {
		return nil, fmt.Errorf("there are %d labels for %d predictions", len(truth.Codes), len(p.Codes))
	}
	if err := checkCodes(truth); err != nil {
		return nil, err
	}
	classOf := make([]int, len(truth.Names))
	for code, name := range truth.Names {
		classOf[code] = p.Find(name)
	}
	s := &Score{Rows: len(p.Codes), Confusion: make([][]int, len(p.Names))}
	for class := range s.Confusion {
		s.Confusion[class] = make([]int, len(p.Names))
	}
	for row, predicted := range p.Codes {
		if class := classOf[truth.Codes[row]]; class >= 0 {
			s.Confusion[class][predicted]++
		} else {
			s.Unseen++
		}
	}
	for class, counts := range s.Confusion {
		s.Correct += counts[class]
	}
	return s, nil
}
