package linear

import "gonum.org/v1/gonum/floats"

// momentum extrapolates between the passes of coordinate descent, as Nesterov's method does between gradient
// steps. It restarts whenever the objective has risen (O'Donoghue and Candès, 2015).
type momentum struct {
	passes int // since the restart
	// These are from the end of the last pass. The objective lacks its terms in Σβ.
	weights              []float64
	objective, imbalance float64
}

// mostMomentum is under 1 because the passes are random, and momentum would magnify their noise.
const mostMomentum = 0.9

// extrapolate carries β on along its last move.
func (d *descent) extrapolate(set []variable) {
	form, width, last := d.solve.Form, d.solve.width, &d.momentum
	w := d.weights[:width]
	objective := floats.Dot(w, w) / 2
	for i := range set {
		v := &set[i]
		objective += v.beta * (v.level + v.beta*form.curvature(v.cost)/2)
	}
	if last.weights == nil {
		last.weights = make([]float64, width)
	} else if last.passes++; objective-last.objective+d.weights[width]*(d.imbalance-last.imbalance) > 0 {
		last.passes = 0
	}
	factor := min(mostMomentum, float64(last.passes)/float64(last.passes+3))
	for j, weight := range w {
		w[j], last.weights[j] = weight+factor*(weight-last.weights[j]), weight
	}
	last.objective, last.imbalance = objective, d.imbalance
	for i := range set {
		if v := &set[i]; v.beta != v.past {
			least, most := form.limits(v.cost)
			wanted := v.beta + factor*(v.beta-v.past)
			v.past, v.beta = v.beta, min(max(wanted, least), most)
			if d.imbalance += v.beta - v.past; v.beta != wanted {
				d.rows.Add(v.row, w, v.beta-wanted)
			}
		}
	}
	d.weights[width] += d.rho * (d.imbalance - last.imbalance)
}
