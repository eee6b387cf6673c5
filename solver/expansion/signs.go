package expansion

import (
	"context"
	"maps"
	"math"
	"math/bits"
	"slices"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/internal/numeric"
	"github.com/svmgpu/svmgpu/internal/operand"
	"github.com/svmgpu/svmgpu/internal/parallel"
)

const (
	// scanValues are one thread's task in the search for doubtful signs.
	scanValues = 1 << 15
	// Rows with doubtful signs are recomputed up to maxExactRows at a time, one for each bit of a uint64,
	// from a table of at most maxExactValues kernel values.
	maxExactRows, maxExactValues = 64, 1 << 21
	// exactVectors are one thread's task in filling it.
	exactVectors = 128
)

// settleSigns replaces each value that rounding could have put on the wrong side of its intercept, or of
// a rival, with the plain float64 one. So a label depends only on the expansion and the row, and not on the
// arithmetic that the batch or the backend led to. values[s*count+r] is sum s at row(r) of x.
func (e *Expansion) settleSigns(ctx context.Context, threads int, errorBounds []float64, x *operand.Rows, row func(r int) int, values []float64) error {
	if e.Intercepts == nil {
		return nil
	}
	count, find := len(values)/len(e.Sums), e.nearZero
	if e.Greatest {
		find = e.nearGreatest
	}
	doubtful, err := find(ctx, threads, errorBounds, x, row, values)
	if err != nil {
		return err
	}
	sums := map[int][]int{} // that are in doubt, by row
	for _, at := range doubtful {
		sums[at%count] = append(sums[at%count], at/count)
	}
	if len(sums) == 0 {
		return nil
	}
	vectors, _ := e.Vectors.Dims()
	width := min(len(sums), maxExactRows, max(1, maxExactValues/max(1, vectors)))
	table, needs := make([]float64, vectors*width), make([]uint64, vectors)
	for rows := range slices.Chunk(slices.Sorted(maps.Keys(sums)), width) {
		// The pairs of classes share their vectors, so each kernel value is computed once for all.
		clear(needs)
		decoded := make([]dataset.Vector, len(rows))
		for j, r := range rows {
			decoded[j] = x.X.Row(row(r), x.X.NewBuffer())
			for _, s := range sums[r] {
				for _, v := range e.Sums[s].Index {
					needs[v] |= 1 << j
				}
			}
		}
		err := parallel.Ranges(ctx, threads, vectors, exactVectors, func(_, lo, hi int) {
			buffer := e.Vectors.NewBuffer()
			for v := lo; v < hi; v++ {
				if needs[v] == 0 {
					continue
				}
				vector := e.Vectors.Row(v, buffer)
				for rest := needs[v]; rest != 0; rest &= rest - 1 {
					j := bits.TrailingZeros64(rest)
					table[j*vectors+v] = e.Kernel.Between(vector, decoded[j], row(rows[j]))
				}
			}
		})
		if err != nil {
			return err
		}
		for j, r := range rows {
			for _, s := range sums[r] {
				value := 0.0
				for k, v := range e.Sums[s].Index {
					value += e.Sums[s].Coef[k] * table[j*vectors+int(v)]
				}
				values[s*count+r] = value
			}
		}
	}
	return nil
}

// nearZero returns the places of the values whose signs are in doubt, and matter.
func (e *Expansion) nearZero(ctx context.Context, threads int, errorBounds []float64, x *operand.Rows, row func(r int) int, values []float64) ([]int, error) {
	count, longest := len(values)/len(e.Sums), e.Kernel.Magnitude(x.LargestNorm())
	found := make([][]int, (len(values)+scanValues-1)/scanValues)
	err := parallel.Ranges(ctx, threads, len(values), scanValues, func(_, lo, hi int) {
		for s := lo / count; s*count < hi; s++ {
			first, intercept, widest := max(lo, s*count), e.Intercepts[s], errorBounds[s]*longest
			for k, value := range values[first:min(hi, (s+1)*count)] {
				if size := math.Abs(value + intercept); size <= widest && size <= errorBounds[s]*e.Kernel.Magnitude(x.Norm(row((first+k)%count))) {
					found[lo/scanValues] = append(found[lo/scanValues], first+k)
				}
			}
		}
	})
	return e.decisive(slices.Concat(found...), values), err
}

// nearGreatest returns the places of the values that may be their row's greatest, where several may.
func (e *Expansion) nearGreatest(ctx context.Context, threads int, errorBounds []float64, x *operand.Rows, row func(r int) int, values []float64) ([]int, error) {
	count := len(values) / len(e.Sums)
	found := make([][]int, count)
	err := parallel.Ranges(ctx, threads, count, max(1, scanValues/len(e.Sums)), func(_, lo, hi int) {
		var contenders []int
		for r := lo; r < hi; r++ {
			magnitude, bar := e.Kernel.Magnitude(x.Norm(row(r))), math.Inf(-1) // bar is the least that the greatest can be
			for s, intercept := range e.Intercepts {
				bar = max(bar, values[s*count+r]+intercept-errorBounds[s]*magnitude)
			}
			contenders = contenders[:0]
			for s, intercept := range e.Intercepts {
				if values[s*count+r]+intercept+errorBounds[s]*magnitude >= bar {
					contenders = append(contenders, s*count+r)
				}
			}
			if len(contenders) > 1 {
				found[r] = slices.Clone(contenders)
			}
		}
	})
	return slices.Concat(found...), err
}

// decisive returns those of the doubtful values that could change their row's winner: the ones
// that concern a class which might win, in a row where several might.
func (e *Expansion) decisive(doubtful []int, values []float64) []int {
	if len(doubtful) == 0 || len(e.Votes) < 2 {
		return doubtful
	}
	count, classes := len(values)/len(e.Sums), 0
	for _, pair := range e.Votes {
		classes = max(classes, int(pair[0])+1, int(pair[1])+1)
	}
	side := func(at int) int { return numeric.OneIf(values[at]+e.Intercepts[at/count] >= 0) }

	// The least and most votes that each class can have, in the rows that have doubts.
	least, most := make([][]int32, count), make([][]int32, count)
	var rows []int
	for _, at := range doubtful {
		if r := at % count; least[r] == nil {
			least[r], rows = make([]int32, classes), append(rows, r)
		}
	}
	votes := make([]int32, classes*len(rows)) // class by class, so that counting them streams through memory
	for s, pair := range e.Votes {
		against, inFavour := votes[int(pair[0])*len(rows):][:len(rows)], votes[int(pair[1])*len(rows):][:len(rows)]
		sums, intercept := values[s*count:][:count], e.Intercepts[s]
		for k, r := range rows {
			vote := int32(numeric.OneIf(sums[r]+intercept >= 0))
			against[k], inFavour[k] = against[k]+1-vote, inFavour[k]+vote
		}
	}
	for k, r := range rows {
		for class := range classes {
			least[r][class] = votes[class*len(rows)+k]
		}
		most[r] = slices.Clone(least[r])
	}
	for _, at := range doubtful {
		least[at%count][e.Votes[at/count][side(at)]]--
		most[at%count][e.Votes[at/count][1-side(at)]]++
	}

	needed := make([]int32, count) // the votes that a class needs to win; MaxInt32 if the winner is certain
	for _, r := range rows {
		needed[r] = slices.Max(least[r])
		contenders := 0
		for _, votes := range most[r] {
			contenders += numeric.OneIf(votes >= needed[r])
		}
		if contenders == 1 {
			needed[r] = math.MaxInt32
		}
	}
	return slices.DeleteFunc(doubtful, func(at int) bool {
		r, pair := at%count, e.Votes[at/count]
		return max(most[r][pair[0]], most[r][pair[1]]) < needed[r]
	})
}
