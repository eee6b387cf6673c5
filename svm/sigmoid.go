package svm

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// sigmoid gives the probability of a pair's later class at the decision value v as
// 1/(1 + exp(A·v + B)).
type sigmoid struct {
	A float64 `json:"a"`
	B float64 `json:"b"`
}

func (s sigmoid) probability(value float64) float64 { return 1 / (1 + math.Exp(s.A*value+s.B)) }

// fitSigmoid is Platt scaling: it minimises the weighted cross-entropy against
// smoothed labels, by Newton's method with backtracking. The first values, so many
// of them, are at rows of the pair's first class.
func fitSigmoid(values, weights []float64, firsts int) sigmoid {
	const (
		mostSteps    = 100
		flat         = 1e-6  // a slope along Newton's step that counts as zero
		shortestStep = 1e-10 // as a share of Newton's
		ridge        = 1e-12 // keeps the Hessian invertible when the values are equal
	)
	nFirst, nLater := float64(firsts), float64(len(values)-firsts)
	unit := 1 / stat.Mean(weights, nil)
	measure := func(s sigmoid) (c curvature) {
		for i, value := range values {
			label := (nLater + 1) / (nLater + 2)
			if i < firsts {
				label = 1 / (nFirst + 2)
			}
			c.add(s.A*value+s.B, value, label, unit*weights[i])
		}
		return c
	}

	// A separable pair ends steep, and Newton's method is slow to get there from A = 0.
	size := floats.Norm(values, 2) / math.Sqrt(float64(len(values)))
	s := sigmoid{A: -4 / max(1, size), B: math.Log((nFirst + 1) / (nLater + 1))}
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
			next := sigmoid{s.A + length*dA, s.B + length*dB}
			if there := measure(next); there.loss <= at.loss+1e-4*length*slope {
				s, at = next, there
				break
			}
		}
	}
	return s
}

// curvature is a cross-entropy, with its first and second derivatives in A and B.
type curvature struct{ loss, a, b, aa, ab, bb float64 }

// add takes in a row where A·value + B is z. Only exp(−|z|) is formed, which
// cannot overflow. The loss needs no relative accuracy, and so no Log1p.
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
