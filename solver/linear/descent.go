package linear

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/svmgpu/svmgpu/internal/linalg"
	"github.com/svmgpu/svmgpu/internal/numeric"
)

// Dual coordinate descent (Hsieh, Chang, Lin, Keerthi and Sundararajan, 2008) minimises over one variable at
// a time, in random order. It cannot keep Σβ fixed. So the objective gains b₀Σβ + ½ρ(Σβ)², which makes the
// intercept b = b₀ + ρΣβ. For a penalised intercept, b₀ is zero and ρ is the square of its scale. Otherwise b₀
// moves towards b after each pass, which drives Σβ to zero: this is the method of multipliers.

// These set only how fast a solve is. Each was the fastest on text, embeddings and images.
const (
	// A round lowers the gap by descentReduction, or by sampleReduction if it has only a sample of the rows.
	// The last aims at lastShare of the goal, since a pass sees each gradient at another moment.
	descentReduction, sampleReduction, lastShare = 30, 4, 0.7
	// rhoShare is ρ as a share of a row's squared length. More shortens the steps, and less slows the intercept.
	rhoShare = 0.03
	// multiplierStep is how far b₀ moves towards b. One pass leaves b rough, and a whole step can oscillate.
	multiplierStep = 0.5
	// relaxation is how far a step goes, as a multiple of the way to the minimum.
	relaxation = 1.3
	// A variable leaves the active set if it is held on a bound by a gradient over shrinkShare of the gap.
	shrinkShare = 0.1
	// A gradient under idleShare of the tolerance is not worth a step.
	idleShare = 0.1
	// After easyPasses, a problem is ill-conditioned enough for momentum to pay.
	easyPasses = 20
	// rowOverhead is what visiting a row costs beside its values, in multiply-adds.
	rowOverhead = 32
)

// descent is one round of coordinate descent.
type descent struct {
	*member
	rho, imbalance float64 // ρ and Σβ
	tolerance      float64
	momentum       momentum
	random         *rand.Rand
	buffer         []float64
}

// descend lowers the working set's gap, and stores a feasible β. It gives up, and reports so, once it has cost
// as much as Newton's method would. That at most doubles the cost of the better method.
func (m *member) descend(ctx context.Context, set []variable) (crawled bool) {
	s := m.solve
	d := descent{
		member: m, rho: s.InterceptScale * s.InterceptScale, imbalance: total(m.Beta),
		tolerance: max(lastShare*m.Goal, m.pair.Gap()/descentReduction),
		random:    rand.New(rand.NewPCG(uint64(m.rounds), 0)), buffer: s.x.NewBuffer(),
	}
	if !s.Penalised { // Small bounds shorten the steps anyway, and then allow a larger ρ.
		d.rho = rhoShare * max(m.meanSquare, m.firstGap/m.meanCost)
	}
	if m.rounds == 0 && len(set) < len(m.Beta)/2 {
		d.tolerance = m.pair.Gap() / sampleReduction
	}
	for active, bar := set, math.Inf(1); ctx.Err() == nil && !crawled; bar = shrinkShare * m.passGap {
		var free int
		if active, m.passGap, free = d.pass(active, bar); !s.Penalised {
			m.weights[s.width] += multiplierStep * d.rho * d.imbalance
			m.passGap = max(m.passGap, math.Abs(d.rho*d.imbalance))
		}
		if !(m.passGap > d.tolerance) {
			break
		}
		d.focus(active, m.passGap)
		if m.passes++; m.passes > easyPasses {
			d.extrapolate(set)
		}
		crawled = m.spent > m.newtonCost(len(active), free) || m.passes == easyPasses && m.badlyScaled(active)
	}
	m.store(set)
	m.balance(set, m.weights, total(m.Beta))
	m.store(set)
	m.settled = true
	return crawled
}

// pass takes a step on each variable. It returns the gap that it saw, and the variables that stay active:
// it drops those that a gradient larger than the bar holds on a bound (LIBLINEAR's shrinking).
func (d *descent) pass(set []variable, bar float64) (active []variable, gap float64, free int) {
	d.random.Shuffle(len(set), func(i, j int) { set[i], set[j] = set[j], set[i] })
	d.spent += float64(len(set) * (d.solve.length + rowOverhead))
	form, rows, w := d.solve.Form, d.rows, d.weights
	intercept, kept := w[d.solve.width], 0
	var highest, lowest float64
	for i := range set {
		if i+3*linalg.Lookahead < len(set) {
			rows.Locate(set[i+3*linalg.Lookahead].row)
			rows.Prefetch(set[i+linalg.Lookahead].row)
		}
		v := &set[i]
		least, most := form.limits(v.cost)
		curvature := form.curvature(v.cost)
		g := rows.Dot(v.row, w) + intercept + v.level + curvature*v.beta
		held := v.beta == least && g >= 0 || v.beta == most && g <= 0
		if held && math.Abs(g) > bar {
			continue
		}
		if v.violation /= 2; !held {
			highest, lowest, v.violation = max(highest, g), min(lowest, g), max(v.violation, float32(math.Abs(g)/d.tolerance))
			free += numeric.OneIf(least < v.beta && v.beta < most)
		}
		if !held && math.Abs(g) > idleShare*d.tolerance {
			if v.rate == 0 {
				v.rate = relaxation / (squaredLength(rows, v.row, d.buffer) + d.rho + curvature)
			}
			beta := min(max(v.beta-g*v.rate, least), most)
			change := beta - v.beta
			rows.Add(v.row, w, change)
			v.beta, intercept, d.imbalance = beta, intercept+d.rho*change, d.imbalance+change
			d.steps++
		}
		set[kept], set[i] = set[i], set[kept]
		kept++
	}
	w[d.solve.width] = intercept
	return set[:kept], highest - lowest, free
}

// focus takes more passes over the worst violators, if they are few, and over the worst of those in turn. It
// returns how many variables it visited. The gap is usually held up by a few nearly equal rows, which need
// hundreds of passes where the rest need twenty (Glasmachers and Dogan, 2013, adapt each variable's frequency).
func (d *descent) focus(set []variable, gap float64) (visits int) {
	const worstShare, mostOfSet = 0.1, 4 // of the gap; and they may be one in so many
	bar, count := float32(worstShare*gap/d.tolerance), 0
	for i := range set {
		if set[i].violation > bar {
			set[count], set[i] = set[i], set[count]
			count++
		}
	}
	for count > 0 && count <= len(set)/mostOfSet && visits < len(set)/2 {
		_, left, _ := d.pass(set[:count], math.Inf(1))
		if left <= max(d.tolerance/4, worstShare*gap) {
			break
		}
		visits += count + d.focus(set[:count], left)
	}
	return visits
}
