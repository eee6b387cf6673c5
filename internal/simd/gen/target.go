package main

import (
	"fmt"
	"math"
	"strings"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

type (
	op          = operand.Op
	mem         = operand.Mem
	instruction = func(...op)
)

// target is an instruction set and an element type, and the function being written.
type target struct {
	vectorBytes, size int

	add, sub, mul, max, move, broadcast, compare instruction
	addProduct, subProduct, mulAdd               instruction // z += xy, z −= xy, z = zy + x

	used int // vector registers, which are handed out in order so that budgets show
}

func newTarget(vectorBytes, size int) *target {
	t := &target{vectorBytes: vectorBytes, size: size, move: build.VMOVUPS}
	if size == 4 {
		t.add, t.sub, t.mul, t.max = build.VADDPS, build.VSUBPS, build.VMULPS, build.VMAXPS
		t.broadcast, t.compare = build.VBROADCASTSS, build.VCMPPS
		t.addProduct, t.subProduct, t.mulAdd = build.VFMADD231PS, build.VFNMADD231PS, build.VFMADD213PS
	} else {
		t.add, t.sub, t.mul, t.max = build.VADDPD, build.VSUBPD, build.VMULPD, build.VMAXPD
		t.broadcast, t.compare = build.VBROADCASTSD, build.VCMPPD
		t.addProduct, t.subProduct, t.mulAdd = build.VFMADD231PD, build.VFNMADD231PD, build.VFMADD213PD
	}
	return t
}

// either returns the choice for AVX2 or for AVX-512.
func either[V any](t *target, avx2, avx512 V) V {
	if t.vectorBytes == 32 {
		return avx2
	}
	return avx512
}

// byType returns the choice for float32 or for float64.
func byType[V any](t *target, single, double V) V {
	if t.size == 4 {
		return single
	}
	return double
}

func (t *target) lanes() int { return t.vectorBytes / t.size }

// begin starts a function. In the signature, $ stands for the element type.
func (t *target) begin(name, signature string) {
	name += either(t, "AVX2", "AVX512") + byType(t, "F32", "F64")
	t.beginNamed(name, strings.ReplaceAll(signature, "$", byType(t, "float32", "float64")))
}

func (t *target) beginNamed(name, signature string) {
	build.TEXT(name, build.NOSPLIT, signature)
	build.Pragma("noescape")
	t.used = 0
}

func (t *target) end() {
	build.VZEROUPPER()
	build.RET()
}

// endWith returns v's first lane as one of the function's results.
func (t *target) endWith(v reg.VecPhysical, result int) {
	build.VZEROUPPER() // the store is an SSE instruction
	build.Store(v.AsX(), build.ReturnIndex(result))
	build.RET()
}

func (t *target) vector() reg.VecPhysical {
	if t.used == either(t, 16, 32) {
		panic("out of vector registers")
	}
	t.used++
	return reg.Vector.Lookup(reg.Index(t.used-1), either(t, reg.S256, reg.S512)).(reg.VecPhysical)
}

func (t *target) vectors(n int) (v []reg.VecPhysical) {
	for range n {
		v = append(v, t.vector())
	}
	return v
}

func (t *target) zero(v op) { build.VXORPS(v, v, v) }

var tables = map[string]mem{}

// table returns read-only data holding the values in the element type.
func (t *target) table(values ...float64) mem {
	key := fmt.Sprint(t.size, values)
	if _, ok := tables[key]; !ok {
		tables[key] = build.GLOBL(fmt.Sprintf("table%d", len(tables)), build.RODATA|build.NOPTR)
		for i, value := range values {
			build.DATA(i*t.size, byType[operand.Constant](t,
				operand.U32(math.Float32bits(float32(value))), operand.U64(math.Float64bits(value))))
		}
	}
	return tables[key]
}

// filled returns a new register with the scalar at source in every lane.
func (t *target) filled(source mem) reg.VecPhysical {
	v := t.vector()
	t.broadcast(source, v)
	return v
}

func (t *target) constant(value float64) reg.VecPhysical { return t.filled(t.table(value)) }

// argument returns a new register filled with a scalar argument.
func (t *target) argument(name string) reg.VecPhysical { return t.component(build.Param(name)) }

// component is argument for a part of one.
func (t *target) component(c gotypes.Component) reg.VecPhysical {
	resolved, err := c.Resolve()
	if err != nil {
		panic(err)
	}
	return t.filled(resolved.Addr)
}

func integer(name string) reg.Register { return build.Load(build.Param(name), build.GP64()) }
func base(slice string) reg.Register   { return build.Load(build.Param(slice).Base(), build.GP64()) }
func length(slice string) reg.Register { return build.Load(build.Param(slice).Len(), build.GP64()) }

// bytes loads an argument that counts elements, and converts it to bytes.
func (t *target) bytes(name string) reg.Register {
	count := integer(name)
	build.SHLQ(operand.U8(byType(t, 2, 3)), count)
	return count
}

// element addresses slice[index].
func (t *target) element(slice, index reg.Register) mem {
	return mem{Base: slice, Index: index, Scale: uint8(t.size)}
}

// loop writes "for i := 0; i < n; i += stride".
func loop(name string, n op, stride int, body func(i reg.Register)) {
	i := build.GP64()
	build.XORQ(i, i)
	build.JMP(operand.LabelRef(name + "Test"))
	build.Label(name)
	body(i)
	build.ADDQ(operand.U32(stride), i)
	build.Label(name + "Test")
	build.CMPQ(i, n)
	build.JLT(operand.LabelRef(name))
}
