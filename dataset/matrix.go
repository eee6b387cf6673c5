package dataset

// Matrix is a read-only table of features with one sample a row. Its
// implementations are [Dense], [Bytes] and [Sparse].
type Matrix interface {
	// Dims returns the number of rows and columns.
	Dims() (rows, cols int)
	// Row returns row i. The result aliases the matrix or buf, which comes from
	// NewBuffer, and must not be modified.
	Row(i int, buf []float64) Vector
	// NewBuffer returns scratch space for Row. Each goroutine needs its own.
	NewBuffer() []float64
	// Take copies the given rows, in that order, into a matrix of the same type.
	Take(rows []int32) Matrix
	// Size returns the bytes of memory that the matrix holds.
	Size() int64
	// Validate reports a shape that disagrees with the storage, or a value that
	// is not finite. The other methods assume a valid matrix.
	Validate() error
}

// Vector is one row. Value[k] lies in column Index[k], in ascending order, or in
// column k when Index is nil. Every other column is zero.
type Vector struct {
	Index []int32
	Value []float64
}

// Column returns the column of Value[k].
func (v Vector) Column(k int) int {
	if v.Index == nil {
		return k
	}
	return int(v.Index[k])
}
