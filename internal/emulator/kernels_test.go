//go:build cuda && emulator

package emulator_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func inEachOrder(t *testing.T, test func(d device, order string)) {
	for _, order := range []string{"forward", "reverse", "shuffled"} {
		t.Run(order, func(t *testing.T) {
			t.Setenv("SVMGPU_EMULATOR_ORDER", order)
			test(open(t, 0), order)
		})
	}
}

func isNaN(x float32) bool { return math.IsNaN(float64(x)) }

func TestEveryThreadRunsInTheChosenOrder(t *testing.T) {
	inEachOrder(t, func(d device, order string) {
		const n = 2 * 3 * 4 * 1000
		out := upload(d, make([]int32, 1+n))
		d.check(d.launch("record_turns", [3]int{2, 3, 4}, 1000, out))
		turns := download[int32](d, out, 1+n)[1:]
		forward := slices.IsSorted(turns)
		slices.Reverse(turns)
		if reverse := slices.IsSorted(turns); forward != (order == "forward") || reverse != (order == "reverse") {
			d.t.Errorf("forward: %v, reverse: %v", forward, reverse)
		}
		slices.Sort(turns)
		if !slices.Equal(turns, tabulate(n, func(i int) int32 { return int32(i) })) {
			d.t.Error("some thread did not run exactly once")
		}
	})
}

func TestMissingBarrierReadsPoisonInEveryBlock(t *testing.T) {
	inEachOrder(t, func(d device, _ string) {
		out := d.alloc(2 * 64 * 4)
		d.check(d.launch("mirror_blocks", [3]int{2, 1, 1}, 64, out, 1))
		expect(d, out, tabulate(128, func(i int) float32 { return float32(63 - i%64) }))

		d.check(d.launch("mirror_blocks", [3]int{2, 1, 1}, 64, out, 0))
		for block := range slices.Chunk(download[float32](d, out, 128), 64) {
			if !slices.ContainsFunc(block, isNaN) {
				d.t.Errorf("no poison in %v", block)
			}
		}
	})
}

func TestGridBarrierOrdersBlocksAndKeepsTheirSharedMemory(t *testing.T) {
	inEachOrder(t, func(d device, _ string) {
		out, posts := d.alloc(3*4), d.alloc(3*4)
		d.check(d.cooperate("pass_on", 3, out, posts, 3))
		expect(d, out, []int32{1, 102, 200})
	})
}

func TestWarpOperations(t *testing.T) {
	inEachOrder(t, func(d device, _ string) {
		var want []float64
		for i := range 64 {
			first := i &^ 31
			ballot := [2]float64{0xcccccccc, 4}[i/32]
			want = append(want, float64(first+(i+3)%32)+0.5, float64(-(i ^ 5)), ballot, float64(first+31))
		}
		out := d.alloc(64 * 4 * 8)
		d.check(d.run("warp_operations", 64, out))
		expect(d, out, want)
	})
}

func TestAsyncCopiesLandAtTheirWait(t *testing.T) {
	d := open(t, 0)
	out := d.alloc(6 * 16)
	d.check(d.run("staged_copies", 1, out, upload(d, tabulate(12, func(i int) float32 { return float32(i) }))))
	landed := [6]bool{true, false, false, true, true, false}
	for i, got := range download[float32](d, out, 24) {
		if landed[i/4] && got != float32(i%12) || !landed[i/4] && !isNaN(got) {
			t.Errorf("word %d is %v", i, got)
		}
	}
}

// tileProduct returns a random 16 by 16 matrix c, and c + a*bᵀ for a and b of 16 rows.
func tileProduct[In uint8 | float32, Out int32 | float32](a, b []In) (c, sum []Out) {
	depth := len(a) / 16
	c = tabulate(256, func(int) Out { return Out(rand.IntN(200) - 100) })
	return c, tabulate(256, func(i int) Out {
		sum := c[i]
		for k := range depth {
			sum += Out(a[i/16*depth+k]) * Out(b[i%16*depth+k])
		}
		return sum
	})
}

func TestMatrixProducts(t *testing.T) {
	inEachOrder(t, func(d device, _ string) {
		bytes := tabulate(1024, func(int) uint8 { return uint8(rand.IntN(256)) })
		c, want := tileProduct[uint8, int32](bytes[:512], bytes[512:])
		out, in := upload(d, c), upload(d, bytes)
		d.check(d.run("multiply_bytes", 32, out, in, in+512))
		expect(d, out, want)

		eighths := tabulate(512, func(int) float32 { return float32(rand.IntN(257)-128) / 8 })
		cf, wantf := tileProduct[float32, float32](eighths[:256], eighths[256:])
		out = upload(d, cf)
		d.check(d.run("to_halves", 512, in, upload(d, eighths)))
		d.check(d.run("multiply_halves", 32, out, in, in+512))
		expect(d, out, wantf)
	})
}

func TestScalarInstructions(t *testing.T) {
	d := open(t, 0)
	inf := float32(math.Inf(1))
	x := upload(d, []float32{2049, 2051, 65519, 65520, 0x1p-24, 0x1p-25})
	d.check(d.run("round_to_half", 6, x))
	expect(d, x, []float32{2048, 2052, 65504, inf, 0x1p-24, 0})

	x = upload(d, []float32{3, -126, -127, -inf})
	d.check(d.run("power_of_two", 4, x))
	expect(d, x, []float32{8, 0x1p-126, 0, 0})
}
