package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// byteMoments widens 16 bytes at a time, and multiplies them by ones and by themselves.
func (t *target) byteMoments() {
	t.beginNamed("byteMomentsAVX2", "func(data []uint8) (sum, squares uint32)")
	totals, ones, words, scratch := t.vectors(2), t.vector(), t.vector(), t.vector()
	t.zero(totals[0])
	t.zero(totals[1])
	build.VPCMPEQW(ones, ones, ones)
	build.VPSRLW(operand.U8(15), ones, ones)
	data := base("data")
	loop("bytes", length("data"), 16, func(i reg.Register) {
		build.VPMOVZXBW(mem{Base: data, Index: i, Scale: 1}, words)
		for k, factor := range []op{ones, words} {
			build.VPMADDWD(factor, words, scratch)
			build.VPADDD(scratch, totals[k], totals[k])
		}
	})
	for k, total := range totals {
		t.reduce(build.VPADDD, total, scratch)
		result := build.GP32()
		build.VMOVD(total.AsX(), result)
		build.Store(result, build.ReturnIndex(k))
	}
	t.end()
}

// squaredDistance keeps four sums, so that the additions overlap.
func (t *target) squaredDistance() {
	t.beginNamed("squaredDistanceAVX2", "func(a, b []float64) float64")
	sums, difference := t.vectors(4), t.vector()
	for _, sum := range sums {
		t.zero(sum)
	}
	a, b := base("a"), base("b")
	loop("element", length("a"), len(sums)*t.lanes(), func(i reg.Register) {
		for k, sum := range sums {
			t.move(t.element(a, i).Offset(k*t.vectorBytes), difference)
			t.sub(t.element(b, i).Offset(k*t.vectorBytes), difference, difference)
			t.addProduct(difference, difference, sum)
		}
	})
	for _, sum := range sums[1:] {
		t.add(sum, sums[0], sums[0])
	}
	t.reduce(t.add, sums[0], difference)
	t.endWith(sums[0], 0)
}
