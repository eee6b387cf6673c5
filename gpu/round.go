//go:build cuda

package gpu

import (
	"context"
	"slices"

	"gorgonia.org/cu"

	"github.com/svmgpu/svmgpu/solver"
)

// round is the launch arguments for one Step, with an entry for each task.
type round struct {
	of             []solver.Task
	tasks          []task
	tiles, updates []job
	members        [][]int32
	sizes          []int // upper bounds on the working sets
	// The largest among the problems, which size the grids.
	rows, buckets int
}

func (w *workspace) newRound(tasks []solver.Task) *round {
	r := &round{of: tasks}
	members := w.on.members
	for _, t := range tasks {
		t.Fresh += len(t.Members)
		p, on := &w.problems[t.Problem], w.on.problems.from(t.Problem)
		size := min(int(w.last[t.Problem].kept)+t.Fresh, w.setCapacity(p))
		set := selection{p.setRow, p.status.field(sizeField)}
		r.tasks = append(r.tasks, task{
			on, int64(t.Method), int64(t.Fresh), int64(t.Keep), int64(t.MaxSteps), int64(t.BatchSize),
			t.Tolerance, t.Rate, members,
		})
		r.members, members = append(r.members, t.Members), members.from(len(t.Members))
		r.tiles = append(r.tiles, job{a: set, b: set, stride: int64(tileStride(size)), symmetric: 1})
		r.updates = append(r.updates, job{
			a:   selection{p.row, on.field(rowsField)},
			b:   selection{p.changedRow, p.status.field(changedField)},
			out: w.sums[t.Problem].address(), stride: p.rows, weights: p.change,
		})
		r.sizes = append(r.sizes, size)
		r.rows, r.buckets = max(r.rows, int(p.rows)), max(r.buckets, int(p.buckets))
	}
	return r
}

// tileStride keeps a tile's rows on cache lines.
func tileStride(size int) int { return roundUp(size, 32) }

// tileBytes includes the Board of cuda/board.cuh, which follows the tile.
func (w *workspace) tileBytes(size int) int {
	const perPlace = 8 + 8 + 4 // beta, goal and order
	stride := tileStride(size)
	values := stride + 1 + ceilDiv(size, part) // the tile, gradient and images
	return boardHead + stride*(perPlace+values*w.variant.precision.ValueSize())
}

func (w *workspace) Step(ctx context.Context, tasks []solver.Task) ([]solver.Status, error) {
	if len(tasks) == 0 {
		return nil, nil
	}
	r := w.newRound(tasks)
	err := w.do(func() {
		ends := w.placeTiles(r)
		w.sendRound(ctx, r)
		w.lap("select")
		w.launch("pick_set", grid{x: len(tasks)}, max(warp, r.buckets/owned), w.on.tasks.address())
		first := 0
		for _, end := range ends {
			size := max(1, slices.Max(r.sizes[first:end]))
			tiles, side := w.on.jobs.from(len(tasks)+first).address(), ceilDiv(size, tile)
			w.lap("tiles")
			w.launch("store_"+w.variant.suffix, grid{side, side, end - first}, productThreads, w.product.address(), tiles)
			w.lap("steps")
			w.launchSteps(tasks[first:end], size, w.on.tasks.from(first).address(), tiles)
			first = end
		}
		w.finishRound(ctx, r)
	})
	return w.statuses(tasks), err
}

// launchSteps optimises some tasks' working sets, of which size is the largest.
func (w *workspace) launchSteps(tasks []solver.Task, size int, on, tiles cu.DevicePtr) {
	count, threads, values := len(tasks), roundUp(ceilDiv(size, owned), warp), w.variant.precision.ValueType()
	switch blocks := w.teamBlocks(count, size); {
	case tasks[0].Method != solver.Pairs:
		w.launch("descend_"+values, grid{x: count}, threads, on, tiles)
	case tasks[0].Team && blocks > 0:
		w.launchCooperative("team_"+values, blocks, threads, on, tiles, cu.DevicePtr(count))
	default:
		w.launch("smo_"+values, grid{x: count}, threads, on, tiles)
	}
}

// placeTiles gives each task's tile an address. If they do not all fit at once,
// runs of tasks take turns with the memory. It returns where each run ends.
func (w *workspace) placeTiles(r *round) (ends []int) {
	need := 0
	for _, size := range r.sizes {
		need += w.tileBytes(size)
	}
	// Half of the memory is left for the device's other users.
	largest := w.tileBytes(slices.Max(r.sizes))
	if most := max(largest, (w.tiles.size+w.pool.available())/2); min(need, most) > w.tiles.size {
		// Working sets grow over the first rounds, and allocating is slow.
		w.releaseFrom(w.tilesAt)
		size := min(8*need, need+1<<30, most)
		w.tiles = buffer{w.alloc(size), size}
	}
	used := 0
	for t, size := range r.sizes {
		if used > 0 && used+w.tileBytes(size) > w.tiles.size {
			ends, used = append(ends, t), 0
		}
		r.tiles[t].out = array[byte](w.tiles.address).from(used).address()
		used += w.tileBytes(size)
	}
	return append(ends, len(r.sizes))
}

func (w *workspace) sendRound(ctx context.Context, r *round) {
	upload(ctx, w.client, w.on.tasks, r.tasks)
	upload(ctx, w.client, w.on.members, r.members...)
	upload(ctx, w.client, w.on.jobs, r.updates, r.tiles)
}

// finishRound updates the gradients, and waits for the statuses.
func (w *workspace) finishRound(ctx context.Context, r *round) {
	const scanThreads = 128
	w.lap("update")
	w.launch("sum_"+w.variant.suffix, grid{x: updateLanes * ceilDiv(r.rows, tile), y: len(r.tasks)}, productThreads,
		w.product.address(), w.on.jobs.address())
	w.lap("select")
	w.launch("scan_variables", grid{x: ceilDiv(r.buckets, scanThreads), y: len(r.tasks)}, scanThreads,
		w.on.tasks.address(), w.on.jobs.address())
	w.lap("")
	download(ctx, w.client, w.on.statuses, w.last)
	w.bookLaps()
	for _, t := range r.of {
		s := &w.last[t.Problem]
		w.work.KernelValues += s.size*(s.size+1)/2 + s.changed*w.problems[t.Problem].rows
	}
}

func (w *workspace) statuses(tasks []solver.Task) []solver.Status {
	if w.err != nil || len(w.last) != len(w.states) {
		return nil
	}
	statuses := make([]solver.Status, len(tasks))
	for t, task := range tasks {
		statuses[t] = w.last[task.Problem].decode()
	}
	return statuses
}
