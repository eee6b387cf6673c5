//go:build !purego

package simd

import "golang.org/x/sys/cpu"

var hasAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasFMA

func init() {
	if hasAVX2 {
		vectorMoments, vectorDistance, vectorScreen = byteMomentsAVX2, squaredDistanceAVX2, screenAVX2
		SparseDot, SparseAdd, SparseProducts, Prefetch = sparseDotAVX2, sparseAddAVX2, sparseProductsAVX2, prefetchAMD64
		vectorRows = []any{
			RowKernels[uint8]{rowDotAVX2Bytes, rowAddAVX2Bytes},
			RowKernels[float32]{rowDotAVX2F32, rowAddAVX2F32},
			RowKernels[float64]{rowDotAVX2F64, rowAddAVX2F64},
		}
	}
}

func native() (sets []*ISA) {
	if hasAVX2 && cpu.X86.HasAVX512F && cpu.X86.HasAVX512BW && cpu.X86.HasAVX512DQ {
		sets = append(sets, avx512())
	}
	if hasAVX2 {
		sets = append(sets, avx2())
	}
	return sets
}

func avx2() *ISA {
	return &ISA{
		Name: "avx2",
		Float32: Kernels[float32]{
			Rows: 6, Columns: 16, Product: productAVX2F32, Exp2: exp2AVX2F32, Power: powerAVX2F32,
			Gather: gatherAVX2F32, GatherWidth: 64, Transpose: transposeAVX2F32, TransposeRows: 8,
			Accumulate: accumulateAVX2F32, AccumulateWidth: 32, Step: stepAVX2F32, Partner: partnerAVX2F32,
		},
		Float64: Kernels[float64]{
			Rows: 6, Columns: 8, Product: productAVX2F64, Distance: distanceAVX2F64, Exp2: exp2AVX2F64, Power: powerAVX2F64,
			Gather: gatherAVX2F64, GatherWidth: 32, Transpose: transposeAVX2F64, TransposeRows: 4,
			Accumulate: accumulateAVX2F64, AccumulateWidth: 32, Step: stepAVX2F64, Partner: partnerAVX2F64,
		},
		Int16: pairsAVX2F32,
	}
}

func avx512() *ISA {
	isa := &ISA{
		Name: "avx512",
		Float32: Kernels[float32]{
			Rows: 12, Columns: 32, Product: productAVX512F32, Exp2: exp2AVX512F32, Power: powerAVX512F32,
			Gather: gatherAVX512F32, GatherWidth: 64, Transpose: transposeAVX2F32, TransposeRows: 8,
			Accumulate: accumulateAVX512F32, AccumulateWidth: 128, Step: stepAVX512F32, Partner: partnerAVX512F32,
		},
		Float64: Kernels[float64]{
			Rows: 12, Columns: 16, Product: productAVX512F64, Distance: distanceAVX512F64, Exp2: exp2AVX512F64, Power: powerAVX512F64,
			Gather: gatherAVX512F64, GatherWidth: 32, Transpose: transposeAVX2F64, TransposeRows: 4,
			Accumulate: accumulateAVX512F64, AccumulateWidth: 128, Step: stepAVX512F64, Partner: partnerAVX512F64,
		},
		Int16: pairsAVX512F32,
	}
	if cpu.X86.HasAVX512VNNI {
		isa.Int8 = quadsAVX512F32
	}
	return isa
}
