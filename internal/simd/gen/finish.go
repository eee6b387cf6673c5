package main

import (
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const finishSignature = "func(values []$, stride, columns int, a [][2]$, scales, offsets []$, degree int)"

// finish writes the loops around f, which maps two vectors of t to the registers
// that hold their kernel values, and may use the spare ones.
//
// Registers: 2 for the row's terms, 2 for t, 2 spare.
func (t *target) finish(f func(x, spare []reg.VecPhysical) []reg.VecPhysical) {
	scale, offset, x, spare := t.vector(), t.vector(), t.vectors(2), t.vectors(2)
	values, stride, columns := base("values"), t.bytes("stride"), integer("columns")
	a, scales, offsets := base("a"), base("scales"), base("offsets")
	loop("row", length("a"), 1, func(reg.Register) {
		t.broadcast(mem{Base: a}, scale)
		t.broadcast(mem{Base: a, Disp: t.size}, offset)
		loop("column", columns, 2*t.lanes(), func(c reg.Register) {
			for half := range 2 {
				t.mul(t.element(scales, c).Offset(half*t.vectorBytes), scale, spare[half])
				t.add(t.element(offsets, c).Offset(half*t.vectorBytes), offset, x[half])
				t.addProduct(t.element(values, c).Offset(half*t.vectorBytes), spare[half], x[half])
			}
			for half, result := range f(x, spare) {
				t.move(result, t.element(values, c).Offset(half*t.vectorBytes))
			}
		})
		build.ADDQ(operand.U8(2*t.size), a)
		build.ADDQ(stride, values)
	})
	t.end()
}

// exp2 splits t into an integer n and r within ±½, sums the Taylor series of 2^r
// until its remainder is far under a rounding, and adds n to the exponent.
//
// Registers: 4 beside finish's, and as many coefficients as then fit.
func (t *target) exp2() {
	t.begin("exp2", finishSignature)
	mantissa, degree := byType(t, 23, 52), byType(t, 7, 13)
	// Adding this rounds to an integer, which is then the sum's low bits.
	rounder := t.constant(math.Ldexp(1.5, mantissa))
	// The floor keeps later arithmetic clear of subnormal numbers, which are slow.
	floor := t.constant(-80)
	series := t.vectors(2)
	coefficients := make([]op, degree+1)
	for k, value := 0, 1.0; k <= degree; k, value = k+1, value*math.Ln2/float64(k+1) {
		if t.used < either(t, 16, 32)-6 {
			coefficients[k] = t.constant(value)
		} else {
			coefficients[k] = t.table(repeat(value, t.lanes())...)
		}
	}
	t.finish(func(x, rounded []reg.VecPhysical) []reg.VecPhysical {
		for half, p := range series {
			t.max(floor, x[half], x[half])
			t.add(rounder, x[half], rounded[half])
			t.sub(rounder, rounded[half], p)
			t.sub(p, x[half], x[half])
			t.move(coefficients[degree], p)
		}
		for k := degree - 1; k >= 0; k-- {
			for half, p := range series {
				t.mulAdd(coefficients[k], x[half], p)
			}
		}
		for half, p := range series {
			byType(t, build.VPSLLD, build.VPSLLQ)(operand.U8(mantissa), rounded[half], rounded[half])
			byType(t, build.VPADDD, build.VPADDQ)(rounded[half], p, p)
		}
		return series
	})
}

func repeat(value float64, n int) (values []float64) {
	for range n {
		values = append(values, value)
	}
	return values
}

// power squares and multiplies.
func (t *target) power() {
	t.begin("power", finishSignature)
	one, degree := t.constant(1), integer("degree")
	t.finish(func(x, result []reg.VecPhysical) []reg.VecPhysical {
		bits := build.GP64()
		build.MOVQ(degree, bits)
		t.move(one, result[0])
		t.move(one, result[1])
		build.Label("bit")
		build.SHRQ(operand.U8(1), bits)
		build.JCC(operand.LabelRef("square"))
		t.mul(x[0], result[0], result[0])
		t.mul(x[1], result[1], result[1])
		build.Label("square")
		build.JZ(operand.LabelRef("raised"))
		t.mul(x[0], x[0], x[0])
		t.mul(x[1], x[1], x[1])
		build.JMP(operand.LabelRef("bit"))
		build.Label("raised")
		return result
	})
}
