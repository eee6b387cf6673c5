package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// rowKernels writes the kernels that read a matrix where it lies. Memory limits them, so there are no
// versions for AVX-512. The target must be AVX2 with float64.
func (t *target) rowKernels() {
	for _, e := range []stored{{"Bytes", "uint8", 1}, {"F32", "float32", 4}, {"F64", "float64", 8}} {
		t.rowDot(e)
		t.rowAdd(e)
	}
	t.sparseDot()
	t.sparseAdd()
	t.sparseProducts()
	prefetch()
}

// stored is the type of a dense row's elements.
type stored struct {
	suffix, name string
	size         uint8
}

// widen loads four elements as float64.
func (e stored) widen(from mem, to reg.VecPhysical) {
	switch e.size {
	case 1:
		build.VPMOVZXBD(from, to.AsX())
		build.VCVTDQ2PD(to.AsX(), to)
	case 4:
		build.VCVTPS2PD(from, to)
	default:
		build.VMOVUPD(from, to)
	}
}

// widenOne loads one element as float64.
func (e stored) widenOne(from mem, to reg.Register) {
	switch e.size {
	case 1:
		integer := build.GP32()
		build.MOVBLZX(from, integer)
		build.VMOVD(integer, to)
		build.VCVTDQ2PD(to, to)
	case 4:
		build.VMOVSS(from, to)
		build.VCVTSS2SD(to, to, to)
	default:
		build.VMOVSD(from, to)
	}
}

// strides writes "for ; i+stride <= n; i += stride".
func strides(name string, i, n reg.Register, stride int, body func()) {
	last := build.GP64()
	build.LEAQ(mem{Base: n, Disp: -stride}, last)
	build.JMP(operand.LabelRef(name + "Test"))
	build.Label(name)
	body()
	build.ADDQ(operand.U32(stride), i)
	build.Label(name + "Test")
	build.CMPQ(i, last)
	build.JLE(operand.LabelRef(name))
}

const rowUnroll = 4

// eachCentred passes x × scale − centre to wide, a vector at a time, and what is left to narrow, an element
// at a time. Each also gets the address of w's matching elements.
func (t *target) eachCentred(e stored, wide func(k int, centred reg.VecPhysical, w mem), narrow func(centred reg.Register, w mem)) {
	x, n, centre, w, i := base("x"), length("x"), base("centre"), base("w"), build.GP64()
	scale, values := t.argument("scale"), t.vectors(rowUnroll)
	row := mem{Base: x, Index: i, Scale: e.size}
	vectors := func(count int) func() {
		return func() {
			for k, v := range values[:count] {
				e.widen(row.Offset(k*t.lanes()*int(e.size)), v)
				build.VFMSUB213PD(t.element(centre, i).Offset(k*t.vectorBytes), scale, v)
				wide(k, v, t.element(w, i).Offset(k*t.vectorBytes))
			}
		}
	}
	build.XORQ(i, i)
	strides("unrolled", i, n, rowUnroll*t.lanes(), vectors(rowUnroll))
	strides("vector", i, n, t.lanes(), vectors(1))
	strides("element", i, n, 1, func() {
		e.widenOne(row, values[0].AsX())
		build.VFMSUB213SD(t.element(centre, i), scale.AsX(), values[0].AsX())
		narrow(values[0].AsX(), t.element(w, i))
	})
}

func (t *target) rowDot(e stored) {
	t.beginNamed("rowDotAVX2"+e.suffix, "func(x []"+e.name+", scale float64, centre, w []float64) float64")
	sums := t.vectors(rowUnroll + 1)
	for _, sum := range sums {
		t.zero(sum)
	}
	tail := sums[rowUnroll]
	t.eachCentred(e,
		func(k int, centred reg.VecPhysical, w mem) { t.addProduct(w, centred, sums[k]) },
		func(centred reg.Register, w mem) { build.VFMADD231SD(w, centred, tail.AsX()) })
	t.add(sums[1], sums[0], sums[0])
	t.add(sums[3], sums[2], sums[2])
	t.add(sums[2], sums[0], sums[0])
	t.reduce(t.add, sums[0], sums[1])
	t.add(tail, sums[0], sums[0])
	t.endWith(sums[0], 0)
}

func (t *target) rowAdd(e stored) {
	t.beginNamed("rowAddAVX2"+e.suffix, "func(x []"+e.name+", scale float64, centre, w []float64, times float64)")
	times := t.argument("times")
	t.eachCentred(e,
		func(_ int, centred reg.VecPhysical, w mem) {
			t.mulAdd(w, times, centred)
			t.move(centred, w)
		},
		func(centred reg.Register, w mem) {
			build.VFMADD213SD(w, times.AsX(), centred)
			build.VMOVSD(centred, w)
		})
	t.end()
}

// eachEntry passes each of a sparse row's values to visit, with the address of its column in w. Scalar
// loads are as fast as the gather instructions, and on some processors much faster.
func (t *target) eachEntry(visit func(k int, value reg.Register, w mem)) {
	index, n, value, w, i := base("index"), length("index"), base("value"), base("w"), build.GP64()
	values := t.vectors(rowUnroll)
	entries := func(count int) func() {
		return func() {
			for k, v := range values[:count] {
				column := build.GP64()
				build.MOVLQSX(mem{Base: index, Index: i, Scale: 4, Disp: 4 * k}, column)
				build.VMOVSD(t.element(value, i).Offset(k*t.size), v.AsX())
				visit(k, v.AsX(), t.element(w, column))
			}
		}
	}
	build.XORQ(i, i)
	strides("unrolled", i, n, rowUnroll, entries(rowUnroll))
	strides("entry", i, n, 1, entries(1))
}

func (t *target) sparseDot() {
	t.beginNamed("sparseDotAVX2", "func(index []int32, value, w []float64) float64")
	sums := t.vectors(rowUnroll)
	for _, sum := range sums {
		t.zero(sum)
	}
	t.eachEntry(func(k int, value reg.Register, w mem) { build.VFMADD231SD(w, value, sums[k].AsX()) })
	for _, sum := range sums[1:] {
		t.add(sum, sums[0], sums[0])
	}
	t.endWith(sums[0], 0)
}

func (t *target) sparseAdd() {
	t.beginNamed("sparseAddAVX2", "func(index []int32, value, w []float64, times float64)")
	times := t.argument("times")
	t.eachEntry(func(_ int, value reg.Register, w mem) {
		build.VFMADD213SD(w, times.AsX(), value)
		build.VMOVSD(value, w)
	})
	t.end()
}

// sparseProducts keeps three cache lines of sums in registers.
func (t *target) sparseProducts() {
	t.beginNamed("sparseProductsAVX2", "func(index []int32, value, w []float64, stride int, out *[24]float64)")
	sums, factor := t.vectors(6), t.vector()
	for _, sum := range sums {
		t.zero(sum)
	}
	index, value, w, stride := base("index"), base("value"), base("w"), t.bytes("stride")
	loop("entry", length("index"), 1, func(i reg.Register) {
		at := build.GP64()
		build.MOVLQSX(mem{Base: index, Index: i, Scale: 4}, at)
		build.IMULQ(stride, at)
		t.broadcast(t.element(value, i), factor)
		for k, sum := range sums {
			t.addProduct(mem{Base: w, Index: at, Scale: 1, Disp: k * t.vectorBytes}, factor, sum)
		}
	})
	out := integer("out")
	for k, sum := range sums {
		t.move(sum, mem{Base: out, Disp: k * t.vectorBytes})
	}
	t.end()
}

func prefetch() {
	const cacheLine = 64
	build.TEXT("prefetchAMD64", build.NOSPLIT, "func(data []uint8)")
	build.Pragma("noescape")
	data := base("data")
	loop("line", length("data"), cacheLine, func(i reg.Register) { build.PREFETCHT0(mem{Base: data, Index: i, Scale: 1}) })
	build.RET()
}
