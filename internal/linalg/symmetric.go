package linalg

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/svmgpu/svmgpu/internal/numeric"
	"github.com/svmgpu/svmgpu/internal/simd"
)

// Symmetric is a symmetric matrix, of which only the lower triangle counts. Its rows and columns are padded,
// so that the micro-kernels need no edge cases. The zero value is ready for Reset.
type Symmetric struct {
	N, stride int
	data      []float64

	transposed, panels, strip, zeros []float64 // scratch
}

// Reset makes the matrix n × n and zero, and keeps its memory.
func (s *Symmetric) Reset(n int) {
	// An odd number of cache lines to a row keeps a column's elements out of each other's cache sets.
	const cacheLine = 8
	s.N, s.stride = n, numeric.RoundUp(n, 2*cacheLine)+cacheLine
	s.data = Resize(s.data, (n+Padding)*s.stride)
	clear(s.data)
}

// Resize returns a slice of n elements with any contents, reusing s if it can.
func Resize[E any](s []E, n int) []E {
	if n > cap(s) {
		return make([]E, n)
	}
	return s[:n]
}

// Row returns row i, up to its diagonal element.
func (s *Symmetric) Row(i int) []float64 { return s.data[i*s.stride:][:i+1] }

// Add adds a matrix of the same size.
func (s *Symmetric) Add(other *Symmetric) {
	for i := range s.N {
		floats.Add(s.Row(i), other.Row(i))
	}
}

// OuterRows is how many vectors [Symmetric.AddOuter] takes at most.
const OuterRows = 128

// Stride returns the distance between the vectors that [Symmetric.AddOuter] takes.
func (s *Symmetric) Stride() int { return s.stride }

// AddOuter adds sign × Σ vvᵀ over the first count vectors in a buffer that has room for [OuterRows].
func (s *Symmetric) AddOuter(vectors []float64, count int, sign float64) {
	const stride = OuterRows + 8 // see Reset
	depth := numeric.RoundUp(count, kernels.TransposeRows)
	depth = numeric.RoundUp(depth, transposeColumns)
	clear(vectors[count*s.stride : depth*s.stride])
	s.transposed = Resize(s.transposed, (s.N+Padding)*stride)
	for k := 0; k < depth; k += kernels.TransposeRows {
		kernels.Transpose(s.transposed[k:], stride, vectors[k*s.stride:], s.stride, numeric.RoundUp(s.N, transposeColumns))
	}
	s.addProduct(0, s.transposed, stride, depth, sign)
}

// transposeColumns divides the columns that [simd.Kernels.Transpose] takes.
const transposeColumns = 4

// addProduct adds sign × AAᵀ to the rows and columns from first on. A's rows are depth long, and
// lie stride apart, with Padding more rows after them.
func (s *Symmetric) addProduct(first int, a []float64, stride, depth int, sign float64) {
	n, lanes, live := s.N-first, kernels.Columns, sequence(depth)
	padded := numeric.RoundUp(n, lanes)
	s.panels, s.strip, s.zeros = Resize(s.panels, depth*padded), Resize(s.strip, kernels.Rows*padded), Resize(s.zeros, n)
	for r := 0; r < padded; r += kernels.TransposeRows {
		kernels.Transpose(s.panels[r/lanes*lanes*depth+r%lanes:], lanes, a[r*stride:], stride, depth)
	}
	for r := 0; r < n; r += kernels.Rows {
		for c := 0; c < min(n, r+kernels.Rows); c += lanes {
			kernels.Product(a[r*stride:], stride, live, s.panels[c*depth:], s.strip[c:], padded)
		}
		for i := r; i < min(n, r+kernels.Rows); i++ {
			plain.Add(s.strip[(i-r)*padded:][:i+1], 1, s.zeros, s.Row(first + i)[first:], sign)
		}
	}
}

// plain are the kernels for vectors of float64.
var plain = simd.RowKernelsFor[float64](math.MaxInt)

// pivotShare is the least square of a pivot, as a share of its diagonal element. A smaller one is rounding.
const pivotShare = 0x1p-48

// Factor replaces a positive semi-definite matrix with its Cholesky factor, a block of columns at a time.
// It raises the pivots that rounding has consumed, so that the factor always exists.
func (s *Symmetric) Factor() {
	const block = 32
	floors, zeros, dot := make([]float64, s.N), make([]float64, block), plain.Dot
	for i := range floors {
		floors[i] = max(pivotShare*s.Row(i)[i], math.SmallestNonzeroFloat64)
	}
	for lo := 0; lo < s.N; lo += block {
		hi := min(s.N, lo+block)
		for j := lo; j < hi; j++ {
			above := s.Row(j)[lo:j]
			pivot := math.Sqrt(max(s.Row(j)[j]-dot(above, 1, zeros, above), floors[j]))
			s.Row(j)[j] = pivot
			for i, inverse := j+1, 1/pivot; i < s.N; i++ {
				row := s.Row(i)
				row[j] = (row[j] - dot(above, 1, zeros, row[lo:j])) * inverse
			}
		}
		if hi < s.N {
			s.addProduct(hi, s.data[hi*s.stride+lo:], s.stride, block, -1)
		}
	}
}

// Solve replaces x with A⁻¹x, where the matrix holds the factor of A.
func (s *Symmetric) Solve(x []float64) {
	for i := range s.N {
		row := s.Row(i)
		x[i] = (x[i] - floats.Dot(row[:i], x[:i])) / row[i]
	}
	for i := s.N - 1; i >= 0; i-- {
		row := s.Row(i)
		x[i] /= row[i]
		floats.AddScaled(x[:i], -x[i], row[:i])
	}
}
