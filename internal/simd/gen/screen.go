package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// screen rotates its result after each vector, which brings it full circle.
//
// Registers: 4 limits, zero, 3 inputs and 3 masks.
func (t *target) screen() {
	t.beginNamed("screenAVX2", "func(beta, bound, gradient *[64]float64, limits [2][2]float64) uint64")
	betas, bounds, gradients := integer("beta"), integer("bound"), integer("gradient")
	var limits [4]reg.VecPhysical
	for k := range limits {
		limits[k] = t.component(build.Param("limits").Index(k / 2).Index(k % 2))
	}
	zero, beta, bound, g := t.vector(), t.vector(), t.vector(), t.vector()
	passes, movable, past := t.vector(), t.vector(), t.vector()
	t.zero(zero)
	result := build.GP64()
	build.XORQ(result, result)
	loop("variable", operand.U8(64), t.lanes(), func(v reg.Register) {
		t.move(t.element(betas, v), beta)
		t.move(t.element(bounds, v), bound)
		t.move(t.element(gradients, v), g)
		t.sub(g, g, passes)
		t.compare(unordered, passes, passes, passes)
		for k, way := range []struct {
			end    instruction
			before operand.U8
		}{{build.VMAXPD, less}, {build.VMINPD, greater}} {
			way.end(zero, bound, movable)
			t.compare(way.before, movable, beta, movable)
			build.VBLENDVPD(bound, limits[2+k], limits[k], past)
			t.compare(way.before, past, g, past)
			build.VANDPD(movable, past, past)
			build.VORPD(past, passes, passes)
		}
		bits := build.GP64()
		build.VMOVMSKPD(passes, bits.As32())
		build.ORQ(bits, result)
		build.RORQ(operand.U8(t.lanes()), result)
	})
	build.Store(result, build.ReturnIndex(0))
	t.end()
}
