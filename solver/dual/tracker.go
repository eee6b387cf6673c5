package dual

import (
	"math"
	"time"

	"github.com/svmgpu/svmgpu/solver"
)

// Tracker calls a solve's Progress and Trace.
type Tracker struct {
	settings Settings
	started  time.Time
	progress solver.Progress
	finished int               // problems in the earlier waves
	earlier  solver.TracePoint // and their totals
}

// NewTracker returns the tracker of a solve that begins now.
func NewTracker(settings Settings, problems int) Tracker {
	return Tracker{settings: settings, started: time.Now(), progress: solver.Progress{Problems: problems}}
}

// Standing is how far one problem has come.
type Standing struct {
	*State
	Gap, Fraction float64
	Solved        bool
}

// Fraction estimates how much of a solve is done, as its gap falls about geometrically.
func Fraction(firstGap, gap, goal float64) float64 {
	switch {
	case gap < goal:
		return 1
	case gap < firstGap:
		return math.Log(firstGap/gap) / math.Log(firstGap/goal)
	}
	return 0
}

// Report describes the problems in hand. For a Trace, their states must be up to date.
func (t *Tracker) Report(rounds, iteration int, wave []Standing) {
	if t.settings.Progress != nil {
		p := &t.progress
		p.Rounds, p.Solved, p.Gap = rounds, t.finished, 0
		done := float64(p.Solved)
		for _, s := range wave {
			p.Gap, done = max(p.Gap, s.Gap), done+s.Fraction
			if s.Solved {
				p.Solved++
			}
		}
		p.Fraction = max(p.Fraction, done/float64(p.Problems))
		t.settings.Progress(*p)
	}
	if t.settings.Trace != nil {
		point := t.earlier
		for _, s := range wave {
			point = Trace(point, []*State{s.State})
		}
		point.Iteration, point.Time = iteration, time.Since(t.started)
		t.settings.Trace(point)
	}
}

// Finish counts a wave as done.
func (t *Tracker) Finish(states []*State) {
	if t.finished += len(states); t.settings.Trace != nil {
		t.earlier = Trace(t.earlier, states)
	}
}
