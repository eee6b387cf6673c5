// Package calibration turns decision values into class probabilities.
package calibration

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// Sigmoid gives the probability of a pair's positive class at the decision value v as
// 1/(1 + exp(A·v + B)).
type Sigmoid struct {
	A float64 `json:"a"`
	B float64 `json:"b"`
}

func (s Sigmoid) probability(value float64) float64 { return 1 / (1 + math.Exp(s.A*value+s.B)) }

// Fit is Platt scaling. It minimises the weighted cross-entropy against smoothed labels by
// Newton's method with backtracking, as in Lin, Lin and Weng (2007), "A note on Platt's
// probabilistic outputs for support vector machines". The given number of values, from the first on,
// belong to rows of the positive class.
func Fit(values, weights []float64, first, positives int) Sigmoid {
	const (
		mostSteps    = 100
		flat         = 1e-6  // a slope along Newton's step that counts as zero
		shortestStep = 1e-10 // as a share of Newton's
		ridge        = 1e-12 // keeps the Hessian invertible when the values are equal
		armijo       = 1e-4  // the share of the predicted decrease that a step must achieve
		startSlope   = 4     // the first guess at |A|, for values of size 1
	)
	nNegative, nPositive := float64(len(values)-positives), float64(positives)
	unit := 1 / stat.Mean(weights, nil)
	measure := func(s Sigmoid) (c curvature) {
		for i, value := range values {
			label := (nPositive + 1) / (nPositive + 2)
			if i < first || i >= first+positives {
				label = 1 / (nNegative + 2)
			}
			c.add(s.A*value+s.B, value, label, unit*weights[i])
		}
		return c
	}

	// A separable pair has a steep sigmoid, which Newton's method is slow to reach from A = 0.
	size := floats.Norm(values, 2) / math.Sqrt(float64(len(values)))
	s := Sigmoid{A: -startSlope / max(1, size), B: math.Log((nNegative + 1) / (nPositive + 1))}
	at := measure(s)
	for range mostSteps {
		aa, bb := at.aa+ridge, at.bb+ridge
		determinant := aa*bb - at.ab*at.ab
		dA, dB := (at.ab*at.b-bb*at.a)/determinant, (at.ab*at.a-aa*at.b)/determinant
		slope := at.a*dA + at.b*dB
		if -slope < flat {
			break
		}
		for length := 1.0; ; length /= 2 {
			if length < shortestStep {
				return s
			}
			next := Sigmoid{s.A + length*dA, s.B + length*dB}
			if there := measure(next); there.loss <= at.loss+armijo*length*slope {
				s, at = next, there
				break
			}
		}
	}
	return s
}

// curvature is a cross-entropy, with its first and second derivatives in A and B.
type curvature struct{ loss, a, b, aa, ab, bb float64 }

// add adds a row's terms, given z = A·value + B. It forms only exp(−|z|), which cannot
// overflow. Log is enough in place of Log1p, as only the loss's absolute error matters.
func (c *curvature) add(z, value, label, weight float64) {
	small := math.Exp(-math.Abs(z))
	probability := 1 / (1 + small)
	if z > 0 {
		probability *= small
	}
	slope, bend := weight*(label-probability), weight*small/((1+small)*(1+small))
	c.loss += weight * (label*z - min(z, 0) + math.Log(1+small))
	c.a, c.b = c.a+slope*value, c.b+slope
	c.aa, c.ab, c.bb = c.aa+bend*value*value, c.ab+bend*value, c.bb+bend
}
