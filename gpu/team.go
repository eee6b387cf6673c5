//go:build cuda

package gpu

import (
	"context"
	"fmt"

	"github.com/svmgpu/svmgpu/solver"
)

// This file decides when the kernel of cuda/team.cuh takes the steps.

// teamShare is the fewest multiprocessors for each of several teams. With fewer, the
// parts queue for longer than they save.
const teamShare = 16

// teams returns how many problems are better solved by teams than by a block each.
func (w *workspace) teams() int {
	if !w.teamWorks[w.variant.precision.ValueType()] || w.rowBytes > w.variant.teamRows {
		return 0
	}
	return max(1, w.multiprocessors/teamShare)
}

// teamBlocks returns the grid for count sets of up to a size, or zero if there is none.
// One block to a multiprocessor is always resident.
func (w *workspace) teamBlocks(count, size int) int {
	const roles = 2 // beside the parts
	if !w.teamWorks[w.variant.precision.ValueType()] || count > warp || count*roles >= w.multiprocessors {
		return 0
	}
	return min(count*(roles+ceilDiv(size, part)), w.multiprocessors)
}

// checkTeams checks the team kernel for each type of value that a sound variant has. It
// fails only if a fault has left the device unusable.
func (b *Backend) checkTeams() error {
	works := b.device.teamWorks
	for _, v := range b.variants {
		values := v.Format().Precision.ValueType()
		if _, checked := works[values]; checked || v.Fault() != nil {
			continue
		}
		works[values] = true
		check := solver.CheckTeam(context.Background(), v)
		works[values], b.teamChecks = check.Err == nil, append(b.teamChecks, check)
		if c := b.device.newClient(); check.Err != nil && c.do(c.measureFreeMemory) != nil {
			return fmt.Errorf("checking %s: %w", check.Arithmetic, check.Err)
		}
	}
	return nil
}

// TeamChecks returns what Open found of the kernels that spread one problem's steps
// over the card. Where one failed, a single multiprocessor takes the steps.
func (b *Backend) TeamChecks() []solver.Check { return b.teamChecks }
