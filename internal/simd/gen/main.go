// Command gen writes package simd's amd64 assembly. The portable twins in that
// package state what each function computes.
package main

import "github.com/mmcloughlin/avo/build"

func main() {
	build.ConstraintExpr("!purego")
	for _, vectorBytes := range []int{32, 64} {
		for _, size := range []int{4, 8} {
			t := newTarget(vectorBytes, size)
			t.products()
			t.gather()
			t.exp2()
			t.power()
			t.accumulate()
			t.step()
			t.partner()
		}
	}
	newTarget(32, 4).transpose()
	newTarget(32, 8).transpose()
	newTarget(32, 4).byteMoments()
	newTarget(32, 8).squaredDistance()
	newTarget(32, 8).screen()
	newTarget(32, 8).rowKernels()
	build.Generate()
}
