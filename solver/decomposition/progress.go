package decomposition

import (
	"context"

	"github.com/svmgpu/svmgpu/solver/dual"
)

// report calls the settings' Progress and Trace. Each of the wave's problems counts
// as done by at least the given fraction.
func (s *solve) report(ctx context.Context, w wave, iteration int, fraction float64) error {
	if s.Progress == nil && s.Trace == nil {
		return nil
	}
	if s.Trace != nil {
		if err := s.workspace.Sync(ctx); err != nil {
			return err
		}
	}
	var standings []dual.Standing
	for _, m := range w {
		if gap := m.status.Gap(); m.begun {
			standings = append(standings, dual.Standing{State: m.State, Gap: gap, Solved: gap < m.Goal, Fraction: max(fraction, dual.Fraction(m.firstGap, gap, m.Goal))})
		}
	}
	s.tracker.Report(s.result.Work.Rounds, iteration, standings)
	return nil
}
