package multiclass

import "iter"

// Rest stands for all the classes but one, as the First of a [Pair].
const Rest = -1

// Scheme is a way to divide classification into binary problems.
type Scheme struct {
	Classes int
	// OneVsRest has a function for each class, and one-vs-one for each pair. It is false for two classes, where
	// both have the same single function.
	OneVsRest bool
}

// NewScheme returns the scheme for so many classes.
func NewScheme(classes int, oneVsRest bool) Scheme { return Scheme{classes, oneVsRest && classes > 2} }

// Count returns how many decision functions the classes need.
func (s Scheme) Count() int {
	if s.OneVsRest {
		return s.Classes
	}
	return Count(s.Classes)
}

// Functions numbers the decision functions, and gives the classes of each.
func (s Scheme) Functions() iter.Seq2[int, Pair] {
	if !s.OneVsRest {
		return Pairs(s.Classes)
	}
	return func(yield func(int, Pair) bool) {
		for class := 0; class < s.Classes && yield(class, Pair{Rest, class}); {
			class++
		}
	}
}

// List returns the classes of each function.
func (s Scheme) List() []Pair {
	list := make([]Pair, s.Count())
	for f, pair := range s.Functions() {
		list[f] = pair
	}
	return list
}

// Choose writes each row's class. Under one-vs-rest that is the first with the greatest value.
func (s Scheme) Choose(d Decisions, winners []int32) {
	if !s.OneVsRest {
		d.Vote(s.Classes, winners)
		return
	}
	best := make([]float64, d.Rows)
	for class, intercept := range d.Intercepts {
		for r, sum := range d.Sums[class*d.Stride:][:d.Rows] {
			if value := sum + intercept; class == 0 || value > best[r] {
				best[r], winners[r] = value, int32(class)
			}
		}
	}
}

// Contrast returns a value at row r that is higher the more it favours the later of two classes.
func (s Scheme) Contrast(d Decisions, a, b, r int) float64 {
	if s.OneVsRest {
		return d.Value(max(a, b), r) - d.Value(min(a, b), r)
	}
	return d.Value(Index(a, b, s.Classes), r)
}
