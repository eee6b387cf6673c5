package dataset

import (
	"errors"
	"fmt"
	"strings"
)

// Set is a matrix of samples with their labels, and what their file said of them.
type Set struct {
	X Matrix
	// Labels has nil Codes when the samples are unlabelled.
	Labels Labels
	// Columns names the columns of X, or is nil.
	Columns []string
	// LabelName is the label column's name in a table with a header.
	LabelName string
	// Origin holds each row's number among the file's data rows, from 0. It is nil
	// while the set has all of them, in order.
	Origin []int32

	labelPosition int
	zeroBased     bool
}

// Schema is what [Read] needs to line new data up with a model's training data.
type Schema struct {
	// Features is the number of feature columns.
	Features int `json:"features"`
	// Columns and LabelName come from a table's header.
	Columns   []string `json:"columns,omitempty"`
	LabelName string   `json:"label_name,omitempty"`
	// LabelPosition is the label's place among a table's features and label, from
	// 1. It is 0 for other formats.
	LabelPosition int `json:"label_position,omitempty"`
	// Sparse says that the width was open-ended, so that new data may exceed it.
	Sparse bool `json:"sparse,omitempty"`
	// ZeroBased says that column 0 is LIBSVM index 0. Otherwise it is index 1.
	ZeroBased bool `json:"zero_based,omitempty"`
}

// Schema describes the set's layout. Take it before scaling, which can turn a
// sparse matrix dense.
func (s *Set) Schema() Schema {
	_, features := s.X.Dims()
	_, sparse := s.X.(*Sparse)
	return Schema{
		Features: features, Columns: s.Columns, LabelName: s.LabelName,
		LabelPosition: s.labelPosition, Sparse: sparse, ZeroBased: s.zeroBased,
	}
}

// Validate reports a schema that contradicts itself.
func (s Schema) Validate() error {
	switch {
	case s.Features < 0 || s.Features > MaxCols:
		return fmt.Errorf("a schema cannot have %d features", s.Features)
	case len(s.Columns) != 0 && len(s.Columns) != s.Features:
		return fmt.Errorf("a schema has %d column names for %d features", len(s.Columns), s.Features)
	case s.LabelPosition < 0 || s.LabelPosition-1 > s.Features:
		return fmt.Errorf("a schema of %d features has its label in column %d", s.Features, s.LabelPosition)
	}
	return nil
}

// Take copies the given rows, in that order, into a new set, whose labels name
// only the classes that those rows have. The rows must be in range.
func (s *Set) Take(rows []int32) *Set {
	out := *s
	out.X, out.Labels = s.X.Take(rows), s.Labels.take(rows)
	if s.Origin == nil {
		out.Origin = append([]int32{}, rows...)
	} else {
		out.Origin = gather(s.Origin, 1, rows)
	}
	return &out
}

// KeepClasses returns the rows that belong to the named classes. A name that no
// row has is an error.
func (s *Set) KeepClasses(names []string) (*Set, error) {
	if s.Labels.Codes == nil {
		return nil, errors.New("cannot select classes from data with no labels")
	}
	keep := make([]bool, len(s.Labels.Names))
	for _, name := range names {
		code := s.Labels.Find(name)
		if code < 0 {
			return nil, fmt.Errorf("no row has the label %s; the labels are %s", quote(name), quoteList(s.Labels.Names))
		}
		keep[code] = true
	}
	var rows []int32
	for i, code := range s.Labels.Codes {
		if keep[code] {
			rows = append(rows, int32(i))
		}
	}
	return s.Take(rows), nil
}

// quote makes text from a file short and harmless enough for a one-line message.
func quote(text string) string {
	const most = 40
	if short := fmt.Sprintf("%.*s", most, text); short != text {
		text = short + "…"
	}
	return fmt.Sprintf("%q", text)
}

// quoteList is quote for a list.
func quoteList(items []string) string {
	const most = 12
	var shown []string
	for _, item := range items[:min(most, len(items))] {
		shown = append(shown, quote(item))
	}
	if len(items) > most {
		shown = append(shown, fmt.Sprintf("and %d more", len(items)-most))
	}
	return strings.Join(shown, ", ")
}
