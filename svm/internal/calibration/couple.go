package calibration

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/svmgpu/svmgpu/svm/internal/multiclass"
)

// Couple writes each row's class probabilities, and its most probable class.
//
// With rᵢⱼ the probability of class i in its pair with j, they are the p that
// minimises Σ (rⱼᵢpᵢ − rᵢⱼpⱼ)² over the pairs, with Σp = 1: the second method of Wu, Lin and
// Weng (2004), "Probability estimates for multi-class classification by pairwise
// coupling". That sum is pᵀQp.
func Couple(d multiclass.Decisions, sigmoids []Sigmoid, classes int, probabilities []float64, winners []int32) {
	const least = 1e-7 // keeps Q's diagonal from zero
	q, scratch := make([]float64, classes*classes), make([]float64, classes)
	for r := range d.Rows {
		p := probabilities[r*classes:][:classes]
		clear(q)
		for n, pair := range multiclass.Pairs(classes) {
			i, j := pair.First, pair.Later
			positive := min(max(sigmoids[n].probability(d.Value(n, r)), least), 1-least)
			negative := 1 - positive
			p[i], p[j] = negative, positive // which is the answer for two classes
			q[i*classes+i] += positive * positive
			q[j*classes+j] += negative * negative
			q[i*classes+j], q[j*classes+i] = -negative*positive, -negative*positive
		}
		if classes > 2 {
			minimiseOnSimplex(q, p, scratch)
		}
		winners[r] = int32(floats.MaxIdx(p))
	}
}

// minimiseOnSimplex minimises pᵀQp with Σp = 1, where every entry of Qp equals
// pᵀQp. It solves that for one entry of p at a time and renormalises. The start and
// the stopping rule are LIBSVM's, so that one model gives the same digits in both.
func minimiseOnSimplex(q, p, qp []float64) {
	const tolerance, leastSweeps = 0.005, 100
	k := len(p)
	for i := range p {
		p[i] = 1 / float64(k)
	}
	for range max(leastSweeps, k) {
		for i := range qp {
			qp[i] = floats.Dot(q[i*k:][:k], p)
		}
		level := floats.Dot(p, qp)
		if math.Max(floats.Max(qp)-level, level-floats.Min(qp)) < tolerance/float64(k) {
			return
		}
		for i := range p {
			change := (level - qp[i]) / q[i*k+i]
			p[i] += change
			floats.AddScaled(qp, change, q[i*k:][:k])
			floats.Scale(1/(1+change), p)
			floats.Scale(1/(1+change), qp)
			level = floats.Dot(p, qp)
		}
	}
}

// Normalise is Couple for one-vs-rest: each class has its own probability against the rest, scaled so that
// they sum to 1 (Zadrozny and Elkan, 2002).
func Normalise(d multiclass.Decisions, sigmoids []Sigmoid, probabilities []float64, winners []int32) {
	const least = 1e-300 // keeps the sum from zero
	for r := range d.Rows {
		p := probabilities[r*len(sigmoids):][:len(sigmoids)]
		for class, sigmoid := range sigmoids {
			p[class] = max(sigmoid.probability(d.Value(class, r)), least)
		}
		floats.Scale(1/floats.Sum(p), p)
		winners[r] = int32(floats.MaxIdx(p))
	}
}
