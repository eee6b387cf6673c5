package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// arithmetic is what distinguishes one product from another.
type arithmetic struct {
	name     string
	multiply func(a, b, sum, scratch op)
	integers bool // the sums are int32
	biased   bool // and start from the last word of their row
}

func (t *target) products() {
	t.product(arithmetic{name: "product", multiply: func(a, b, sum, _ op) { t.addProduct(a, b, sum) }})
	if t.size == 8 {
		t.product(arithmetic{name: "distance", multiply: func(a, b, sum, scratch op) {
			t.sub(a, b, scratch)
			t.subProduct(scratch, scratch, sum)
		}})
		return
	}
	t.product(arithmetic{name: "pairs", integers: true, multiply: func(a, b, sum, scratch op) {
		build.VPMADDWD(a, b, scratch)
		build.VPADDD(scratch, sum, sum)
	}})
	if t.vectorBytes == 64 {
		t.product(arithmetic{name: "quads", integers: true, biased: true, multiply: func(a, b, sum, _ op) {
			build.VPDPBUSD(b, a, sum) // signed b, unsigned a
		}})
	}
}

// product keeps a block of rows × 2 vectors of sums in registers.
//
// Registers: 12 or 24 sums, 2 for the panel, 1 for a's element, 1 scratch.
func (t *target) product(how arithmetic) {
	t.begin(how.name, "func(a []$, stride int, live []int32, b, out []$, outStride int)")
	rows := either(t, 6, 12)
	sums, panel, element, scratch := t.vectors(2*rows), t.vectors(2), t.vector(), t.vector()

	// One pointer reaches six rows, through multiples of the stride.
	a, stride, triple, quintuple := base("a"), t.bytes("stride"), build.GP64(), build.GP64()
	build.LEAQ(mem{Base: stride, Index: stride, Scale: 2}, triple)
	build.LEAQ(mem{Base: stride, Index: stride, Scale: 4}, quintuple)
	eachRow := func(first mem, visit func(r int, at mem)) {
		p := build.GP64()
		build.LEAQ(first, p)
		for r := range rows {
			if r == 6 {
				build.LEAQ(mem{Base: p, Index: triple, Scale: 2}, p)
			}
			visit(r, []mem{
				{Base: p}, {Base: p, Index: stride, Scale: 1}, {Base: p, Index: stride, Scale: 2},
				{Base: p, Index: triple, Scale: 1}, {Base: p, Index: stride, Scale: 4}, {Base: p, Index: quintuple, Scale: 1},
			}[r%6])
		}
	}

	if how.biased {
		eachRow(mem{Base: a, Index: stride, Scale: 1, Disp: -t.size}, func(r int, at mem) {
			t.broadcast(at, sums[2*r])
			t.broadcast(at, sums[2*r+1])
		})
	} else {
		for _, sum := range sums {
			t.zero(sum)
		}
	}

	live, b := base("live"), base("b")
	loop("depth", length("live"), 1, func(i reg.Register) {
		k, offset := build.GP64(), build.GP64()
		build.MOVLQSX(mem{Base: live, Index: i, Scale: 4}, k)
		build.IMUL3Q(operand.U32(2*t.vectorBytes), k, offset)
		for half, v := range panel {
			t.move(mem{Base: b, Index: offset, Scale: 1, Disp: half * t.vectorBytes}, v)
		}
		eachRow(t.element(a, k), func(r int, at mem) {
			t.broadcast(at, element)
			for half, v := range panel {
				how.multiply(element, v, sums[2*r+half], scratch)
			}
		})
	})

	out, outStride := base("out"), t.bytes("outStride")
	for i, sum := range sums {
		if how.integers {
			build.VCVTDQ2PS(sum, sum)
		}
		t.move(sum, mem{Base: out, Disp: i % 2 * t.vectorBytes})
		if i%2 == 1 {
			build.ADDQ(outStride, out)
		}
	}
	t.end()
}

// gather keeps 256 bytes of sums in registers: enough to hide the latency of an
// addition, and few enough that the table stays in the L2 cache.
//
// Registers: 8 or 4 sums, 1 for the entry's value.
func (t *target) gather() {
	t.begin("gather", "func(row []struct{ Column int32; Value $ }, slots []int32, table, out []$)")
	sums, value := t.vectors(256/t.vectorBytes), t.vector()
	for _, sum := range sums {
		t.zero(sum)
	}
	row, slots, table := base("row"), base("slots"), base("table")
	loop("entry", length("row"), 1, func(reg.Register) {
		slot := build.GP64()
		build.MOVLQSX(mem{Base: row}, slot)
		build.MOVLQSX(mem{Base: slots, Index: slot, Scale: 4}, slot)
		build.LEAQ(t.element(table, slot), slot)
		t.broadcast(mem{Base: row, Disp: t.size}, value)
		for i, sum := range sums {
			t.addProduct(mem{Base: slot, Disp: i * t.vectorBytes}, value, sum)
		}
		build.ADDQ(operand.U8(2*t.size), row)
	})
	out := base("out")
	for i, sum := range sums {
		t.move(sum, mem{Base: out, Disp: i * t.vectorBytes})
	}
	t.end()
}
