package linear

import "math"

// total returns Σβ, with Kahan's compensation, since the terms cancel.
func total(beta []float64) float64 {
	sum, lost := 0.0, 0.0
	for _, b := range beta {
		if b != 0 {
			term := b - lost
			next := sum + term
			sum, lost = next, next-sum-term
		}
	}
	return sum
}

// balance lowers Σβ by the excess, and keeps sum equal to Σβᵢxᵢ. Equal shares for the free variables disturb
// the gradients least. What those cannot take goes to the others, one by one.
func (m *member) balance(set []variable, sum []float64, excess float64) {
	if m.solve.Penalised {
		return
	}
	size, free := 0.0, 0
	for _, v := range set {
		if size += math.Abs(v.beta); m.isFree(&v) {
			free++
		}
	}
	const rounding = 0x1p-50
	for turn := 0; turn < 3 && math.Abs(excess) > rounding*size; turn++ {
		for i := 0; i < len(set) && math.Abs(excess) > rounding*size; i++ {
			v, share := &set[i], excess
			switch {
			case turn < 2 && !m.isFree(v):
				continue
			case turn == 0:
				share, free = excess/float64(free), free-1
			}
			least, most := m.solve.limits(v.cost)
			if beta := min(max(v.beta-share, least), most); beta != v.beta {
				m.rows.Add(v.row, sum, beta-v.beta)
				v.beta, excess = beta, excess+(beta-v.beta)
			}
		}
	}
}

// zeroSum gives what is left of Σβ to a free variable. It is far too little to move the weights, but a
// feature with a large mean would multiply it in a sum of kernel values.
func (m *member) zeroSum() {
	if m.solve.Penalised {
		return
	}
	excess := total(m.Beta)
	for v, beta := range m.Beta {
		if !m.Free(v) {
			continue
		}
		if least, most := m.solve.limits(m.cost[v]); least < beta-excess && beta-excess < most {
			m.Beta[v] -= excess
			return
		}
	}
}
