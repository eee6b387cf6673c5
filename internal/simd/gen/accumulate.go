package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// accumulate holds the float64 sums in registers while rows stream past. Cached
// rows come from main memory in no order, so it asks for them some terms ahead.
//
// Registers: 8 or 16 sums, 1 weight, 1 scratch.
func (t *target) accumulate() {
	const termBytes, ahead, cacheLine = 16, 6, 64
	t.begin("accumulate", "func(sums []float64, values []$, terms []struct{ Offset int; Weight float64 })")
	sums, weight, scratch := t.vectors(either(t, 8, 16)), t.vector(), t.vector()
	partBytes := t.vectorBytes / 8 * t.size // of the values that feed one register
	out, values, terms, end := base("sums"), base("values"), base("terms"), length("terms")
	build.SHLQ(operand.U8(4), end)
	for i, sum := range sums {
		t.move(mem{Base: out, Disp: i * t.vectorBytes}, sum)
	}
	loop("term", end, termBytes, func(at reg.Register) {
		later, row := build.GP64(), build.GP64()
		build.LEAQ(mem{Base: at, Disp: ahead * termBytes}, later)
		build.CMPQ(later, end)
		build.CMOVQGE(at, later)
		build.MOVQ(mem{Base: terms, Index: later, Scale: 1}, later)
		for line := 0; line < len(sums)*partBytes; line += cacheLine {
			build.PREFETCHT0(t.element(values, later).Offset(line))
		}
		build.MOVQ(mem{Base: terms, Index: at, Scale: 1}, row)
		build.LEAQ(t.element(values, row), row)
		build.VBROADCASTSD(mem{Base: terms, Index: at, Scale: 1, Disp: 8}, weight)
		for i, sum := range sums {
			part := op(mem{Base: row, Disp: i * partBytes})
			if t.size == 4 {
				build.VCVTPS2PD(part, scratch)
				part = scratch
			}
			build.VFMADD231PD(part, weight, sum)
		}
	})
	for i, sum := range sums {
		t.move(sum, mem{Base: out, Disp: i * t.vectorBytes})
	}
	t.end()
}
