package solver

import (
	"context"
	"time"

	"github.com/svmgpu/svmgpu/internal/parallel"
)

// wave is the problems that a workspace holds at one time.
type wave []*member

type member struct {
	State
	schedule
	linear []float64
}

// HostBytesPerVariable is what the solver holds for each variable of a wave.
const HostBytesPerVariable = 4 * 8

func (s *solve) newWave(ctx context.Context, problems []Problem) (wave, error) {
	defer s.result.Work.Since("prepare", time.Now())
	w := make(wave, len(problems))
	return w, parallel.For(ctx, s.Threads, len(w), func(_, i int) {
		n := problems[i].Variables(s.batch.Groups)
		all := make([]float64, 4*n)
		m := &member{
			State:    State{Problem: &problems[i], Bound: all[:n], Beta: all[n : 2*n], Gradient: all[2*n : 3*n]},
			schedule: schedule{variables: n},
			linear:   all[3*n:],
		}
		m.Fill(m.Bound, m.linear, m.Beta)
		copy(m.Gradient, m.linear)
		w[i] = m
	})
}

func (w wave) states() []*State {
	states := make([]*State, len(w))
	for i, m := range w {
		states[i] = &m.State
	}
	return states
}

// restart readies the states for another Load, from their present β if that is
// still a number.
func (w wave) restart() {
	for _, m := range w {
		sum := 0.0
		for _, beta := range m.Beta {
			sum += beta
		}
		if !finite(sum) {
			clear(m.Beta)
			m.Fill(m.Bound, m.linear, m.Beta)
		}
		copy(m.Gradient, m.linear)
	}
}
