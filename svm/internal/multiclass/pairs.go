// Package multiclass divides classification into binary problems, one-vs-one or one-vs-rest, and turns their
// decision values into classes.
package multiclass

import "iter"

// Pair is the classes of one binary problem. First < Later, and Later is the positive class.
type Pair struct{ First, Later int }

// Count returns how many pairs the classes make.
func Count(classes int) int { return classes * (classes - 1) / 2 }

// Index returns the number of the pair of two different classes, in either order.
func Index(a, b, classes int) int {
	first, later := min(a, b), max(a, b)
	return Count(classes) - Count(classes-first) + later - first - 1
}

// Pairs numbers the pairs of classes in the order (0,1), (0,2), … (1,2), …
func Pairs(classes int) iter.Seq2[int, Pair] {
	return func(yield func(int, Pair) bool) {
		p := 0
		for first := range classes {
			for later := first + 1; later < classes; later++ {
				if !yield(p, Pair{first, later}) {
					return
				}
				p++
			}
		}
	}
}
