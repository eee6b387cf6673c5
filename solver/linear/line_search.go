package linear

import "gonum.org/v1/gonum/floats"

// kink is a point along a step at which a variable becomes free, or stops being so, and the second
// derivative jumps.
type kink struct{ at, jump float64 }

// search returns the length, at most 1, that minimises the function along the direction, on which it
// starts to fall at the given rate. It leaves each variable's rate set.
func (n *newton) search(decrement float64) float64 {
	form, width := n.solve.Form, n.solve.width
	n.eachPart(func(p *part) {
		n.multiply(p.set, n.direction)
		kinks, curvature := p.kinks[:0], 0.0
		for i := range p.set {
			v := &p.set[i]
			least, most := form.limits(v.cost)
			slope := n.slope(v.cost)
			// Without its bounds, β would go from one value to another.
			from, speed := slope*v.level, slope*v.rate
			if to := from - speed; from <= least && to <= least || from >= most && to >= most || speed == 0 {
				continue
			}
			enters, leaves, jump := (from-most)/speed, (from-least)/speed, speed*v.rate
			if speed < 0 {
				enters, leaves = leaves, enters
			}
			if enters > 0 {
				kinks = append(kinks, kink{enters, jump})
			} else {
				curvature += jump
			}
			if leaves < 1 {
				kinks = append(kinks, kink{leaves, -jump})
			}
		}
		p.kinks, p.curvature = kinks, curvature
	})
	d, last := n.direction[:width], n.direction[width]
	least := floats.Dot(d, d) + n.interceptPenalty()*last*last
	curvature, kinks := least, n.parts[0].kinks
	for k := range n.parts {
		if curvature += n.parts[k].curvature; k > 0 {
			kinks = append(kinks, n.parts[k].kinks...)
		}
	}
	n.parts[0].kinks = kinks
	return root(-decrement, curvature, kinks)
}

// root returns where a rising, piecewise linear function reaches zero, or 1 if that is later. The function
// has the given value and slope at 0. Like quickselect, it halves the kinks about a pivot, and so takes linear time.
func root(value, slope float64, kinks []kink) float64 {
	lo, hi := 0.0, 1.0
	for len(kinks) > 0 {
		pivot := kinks[len(kinks)/2].at
		there, slopeThere := value+slope*(pivot-lo), slope
		for _, k := range kinks {
			if k.at <= pivot {
				there, slopeThere = there+k.jump*(pivot-k.at), slopeThere+k.jump
			}
		}
		if there < 0 {
			lo, value, slope = pivot, there, slopeThere
		} else {
			hi = pivot
		}
		kept := kinks[:0]
		for _, k := range kinks {
			if lo < k.at && k.at < hi {
				kept = append(kept, k)
			}
		}
		kinks = kept
	}
	if value+slope*(hi-lo) <= 0 {
		return hi
	}
	return lo - value/slope
}
