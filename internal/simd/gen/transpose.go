package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// transpose takes a vector's worth of rows, 16 bytes of each at a time. Loading the
// later rows into the upper halves leaves only shuffles within a half. Stores bound
// it, so AVX-512 uses it too.
//
// Registers: 4 or 2 rows, and as many shuffled.
func (t *target) transpose() {
	t.begin("transpose", "func(dst []$, dstStride int, src []$, srcStride, columns int)")
	n := t.lanes() / 2
	rows, shuffled := t.vectors(n), t.vectors(n)
	out, outStride, in, inStride := base("dst"), t.bytes("dstStride"), base("src"), t.bytes("srcStride")
	loop("column", integer("columns"), n, func(column reg.Register) {
		from := build.GP64()
		build.LEAQ(t.element(in, column), from)
		for r := range 2 * n {
			if row := rows[r%n]; r < n {
				t.move(mem{Base: from}, row.AsX())
			} else {
				build.VINSERTF128(operand.U8(1), mem{Base: from}, row, row)
			}
			build.ADDQ(inStride, from)
		}
		low, high := byType[instruction](t, build.VUNPCKLPS, build.VUNPCKLPD), byType[instruction](t, build.VUNPCKHPS, build.VUNPCKHPD)
		for span := 1; span < n; span *= 2 { // log n perfect shuffles are a transposition
			for r := range n / 2 {
				low(rows[r+n/2], rows[r], shuffled[2*r])
				high(rows[r+n/2], rows[r], shuffled[2*r+1])
			}
			rows, shuffled = shuffled, rows
		}
		for _, row := range rows {
			t.move(row, mem{Base: out})
			build.ADDQ(outStride, out)
		}
	})
	t.end()
}
