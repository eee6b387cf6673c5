package operand

import "github.com/svmgpu/svmgpu/dataset"

// Reader returns a function that gives X's exact rows, in the encoding's columns and
// without any others. Each row lasts until the next call. Sparse rows come dense if
// that makes them quicker to multiply.
func (r *Rows) Reader() func(i int) dataset.Vector {
	const densePerSparse = 16 // elements that take the same time
	buf := r.X.NewBuffer()
	_, cols := r.X.Dims()
	_, sparse := r.X.(*dataset.Sparse)
	switch asItIs := r.columns.identity() && cols == r.Width; {
	case r.Layout == Table || asItIs && !sparse:
		return func(i int) dataset.Vector { return r.X.Row(i, buf) }
	case !sparse || densePerSparse*meanNonZeros(r.X) >= float64(r.Width):
		plain, row := Encoding{Width: r.Width, columns: r.columns}, make([]float64, r.Width)
		return func(i int) dataset.Vector {
			encode(&plain, r.X.Row(i, buf), row)
			return dataset.Vector{Value: row}
		}
	}
	placed := dataset.Vector{Index: []int32{}}
	return func(i int) dataset.Vector {
		v := r.X.Row(i, buf)
		placed.Index, placed.Value = placed.Index[:0], placed.Value[:0]
		for k, value := range v.Value {
			if at := r.columns.place(v.Column(k)); at >= 0 {
				placed.Index, placed.Value = append(placed.Index, int32(at)), append(placed.Value, value)
			}
		}
		return placed
	}
}
