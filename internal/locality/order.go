package locality

import (
	"context"
	"slices"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/internal/operand"
	"github.com/svmgpu/svmgpu/internal/parallel"
)

// Order returns the positions in rows, in an order that keeps neighbours together: that of the leaves of
// a k-d tree. Each node cuts its widest column in the middle, which parts the values of an indicator cleanly.
func Order(threads int, x dataset.Matrix, rows []int32) []int32 {
	const leafRows, sampleRows = 32, 64
	_, width := x.Dims()
	width = min(width, mostColumns)
	order := make([]int32, len(rows))
	for k := range order {
		order[k] = int32(k)
	}
	value := elements(x)
	for nodes := [][]int32{order}; len(nodes) > 0; {
		children := make([][]int32, 2*len(nodes))
		_ = parallel.For(context.Background(), threads, len(nodes), func(_, i int) { // never cancelled
			node, sample := nodes[i], make([]int32, 0, sampleRows)
			// The widest column may be one that few rows have, so a large node has a larger sample.
			for _, k := range operand.Spaced(len(node), max(sampleRows, len(node)/sampleRows)) {
				sample = append(sample, rows[node[k]])
			}
			column, box := 0, Enclose(x, sample, width)
			for j, side := range box {
				if side[1]-side[0] > box[column][1]-box[column][0] {
					column = j
				}
			}
			middle, low := box[column][0]/2+box[column][1]/2, 0
			for k, position := range node {
				if value(rows[position], column) <= middle {
					node[low], node[k] = position, node[low]
					low++
				}
			}
			if 0 < low && low < len(node) {
				children[2*i], children[2*i+1] = node[:low], node[low:]
			}
		})
		nodes = slices.DeleteFunc(children, func(node []int32) bool { return len(node) <= leafRows })
	}
	return order
}

// elements returns a function that reads one element of x.
func elements(x dataset.Matrix) func(row int32, column int) float64 {
	switch x := x.(type) {
	case *dataset.Dense[float32]:
		return func(row int32, column int) float64 { return float64(x.Data[int(row)*x.Cols+column]) }
	case *dataset.Bytes:
		return func(row int32, column int) float64 { return float64(x.Data[int(row)*x.Cols+column]) * x.Scale[row] }
	case *dataset.Dense[float64]:
		return func(row int32, column int) float64 { return x.Data[int(row)*x.Cols+column] }
	}
	return func(row int32, column int) float64 {
		v := x.Row(int(row), x.NewBuffer())
		if v.Index == nil {
			return v.Value[column]
		}
		if at, found := slices.BinarySearch(v.Index, int32(column)); found {
			return v.Value[at]
		}
		return 0
	}
}
