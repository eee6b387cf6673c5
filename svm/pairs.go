package svm

import "iter"

// Pair names the two classes of one binary problem, with First < Later. A
// decision value of zero or more is a vote for Later.
type Pair struct{ First, Later int }

func pairCount(classes int) int { return classes * (classes - 1) / 2 }

// pairOf returns the number of the pair of two different classes, in either order.
func pairOf(a, b, classes int) int {
	first, later := min(a, b), max(a, b)
	return pairCount(classes) - pairCount(classes-first) + later - first - 1
}

// pairs numbers the pairs of classes in the order (0,1), (0,2), … (1,2), …
func pairs(classes int) iter.Seq2[int, Pair] {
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

func pairList(classes int) []Pair {
	list := make([]Pair, pairCount(classes))
	for p, pair := range pairs(classes) {
		list[p] = pair
	}
	return list
}
