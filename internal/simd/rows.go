package simd

// These kernels read a matrix's rows where they lie, and compute in float64. They serve linear models.

// Stored is the type of a dense row's elements.
type Stored interface{ uint8 | float32 | float64 }

// RowKernels work on the row x × scale − centre. The other slices are at least as long as x.
type RowKernels[T Stored] struct {
	// Dot returns the row's dot product with w.
	Dot func(x []T, scale float64, centre, w []float64) float64
	// Add adds the row to w, so many times.
	Add func(x []T, scale float64, centre, w []float64, times float64)
}

// LeastForVectors is the length under which calling assembly costs more than it saves.
const LeastForVectors = 8

// RowKernelsFor returns the fastest kernels for rows of the given length.
func RowKernelsFor[T Stored](length int) RowKernels[T] {
	for _, kernels := range vectorRows {
		if k, ok := kernels.(RowKernels[T]); ok && length >= LeastForVectors {
			return k
		}
	}
	return RowKernels[T]{rowDot[T], rowAdd[T]}
}

// vectorRows holds the processor's RowKernels, if it has any.
var vectorRows []any

func rowDot[T Stored](x []T, scale float64, centre, w []float64) (sum float64) {
	centre, w = centre[:len(x)], w[:len(x)]
	for k, value := range x {
		sum += (float64(value)*scale - centre[k]) * w[k]
	}
	return sum
}

func rowAdd[T Stored](x []T, scale float64, centre, w []float64, times float64) {
	centre, w = centre[:len(x)], w[:len(x)]
	for k, value := range x {
		w[k] += times * (float64(value)*scale - centre[k])
	}
}

// SparseWidth is how many dot products [SparseProducts] computes.
const SparseWidth = 24

// In these kernels a sparse row has value[k] in column index[k].
var (
	// SparseDot returns a sparse row's dot product with w.
	SparseDot = sparseDot
	// SparseAdd adds a sparse row to w, so many times.
	SparseAdd = sparseAdd
	// SparseProducts multiplies a sparse row by vectors that lie side by side: it sets out[c] to
	// Σ value[k] × w[index[k]*stride+c].
	SparseProducts = sparseProducts
	// Prefetch asks the processor to fetch data that will soon be read.
	Prefetch = func([]uint8) {}
)

func sparseDot(index []int32, value, w []float64) (sum float64) {
	for k, column := range index {
		sum += value[k] * w[column]
	}
	return sum
}

func sparseAdd(index []int32, value, w []float64, times float64) {
	for k, column := range index {
		w[column] += times * value[k]
	}
}

func sparseProducts(index []int32, value, w []float64, stride int, out *[SparseWidth]float64) {
	clear(out[:])
	for k, column := range index {
		for c, weight := range w[int(column)*stride:][:SparseWidth] {
			out[c] += value[k] * weight
		}
	}
}
