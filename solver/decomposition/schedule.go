package decomposition

import (
	"cmp"

	"github.com/svmgpu/svmgpu/solver/activeset"
	"github.com/svmgpu/svmgpu/solver/device"
	"github.com/svmgpu/svmgpu/solver/dual"
)

// These set only how fast a solve is, and never its answer. Unless a reason is given, each value
// is the fastest on the workloads of bench.
const (
	// defaultReduction is the factor by which a round lowers the gap of its working set. Going much
	// further is wasted while the variables outside the set have yet to respond.
	defaultReduction = 10
	// warmReduction is that factor for the first warmRounds after a warm start. Their sets are likely to
	// hold every variable that has to move, and more steps cost less than another round.
	warmReduction, warmRounds = 1000, 2
	// fullSetReduction is that factor when no variable is outside the set. Only the rounding of the
	// set's float32 gradients limits it.
	fullSetReduction = 1e4
	// The most steps in a round are few enough to notice a cancellation in time.
	maxSMOSteps, maxSpectralSteps = 50_000, 300
	// Every round updates all the gradients for the kept variables again. To spread that cost, it admits
	// a new variable for every keptPerNew kept ones, or for every variablesPerNew in the problem.
	keptPerNew, variablesPerNew = 2, 48
	// A warm start has already filled the first set, so that round admits this many times fewer.
	warmNewDivisor = 8
)

// A solve has stalled once it has gone this long without halving its gap. The limits are generous
// and grow with the problem, because a healthy solve's gap stays near its first value until most
// support vectors have been in a working set.
const (
	stallRounds, variablesPerStallRound  = 5000, 16
	stallEffort, variablesPerStallEffort = 1000, 50
)

// schedule follows one problem from round to round: it sizes the next round, and
// tells when more of them are of no use.
type schedule struct {
	variables  int
	status     device.Status
	firstGap   float64
	begun      bool
	idle       bool // the last round changed nothing
	warmRounds int  // that are left
	// halvedGap is the gap when it last halved, and the other three count the work since. A round
	// adds to the effort the share of its allowed steps that it took.
	halvedGap, effortSince  float64
	roundsSince, stepsSince int
	newtonSchedule
}

// newtonSchedule is the part of a schedule that survives a Load, which follows every Newton round.
type newtonSchedule struct {
	newtonRounds int     // since the gap last halved; zero while SMO has the problem
	newtonGap    float64 // the gap then
	newtonFailed bool
	// rank, if positive, is that of a sample's kernel matrix. It moves to usedRank once that has been factorised.
	nextRankTest, rank, usedRank int
}

func (s *schedule) begin(status device.Status) {
	gap := status.Gap()
	*s = schedule{
		variables: s.variables, warmRounds: s.warmRounds, newtonSchedule: s.newtonSchedule,
		begun: true, status: status, firstGap: gap, halvedGap: gap,
	}
}

func (s *schedule) advance(task device.Task, status device.Status) {
	s.status = status
	s.idle = status.Changed == 0
	s.roundsSince++
	s.warmRounds--
	s.stepsSince += status.Steps
	s.effortSince += float64(status.Steps) / float64(max(1, task.MaxSteps))
	if gap := status.Gap(); gap <= s.halvedGap/2 {
		s.halvedGap, s.roundsSince, s.stepsSince, s.effortSince = gap, 0, 0, 0
	}
}

// countNewtonRound gives up on Newton steps once the gap has not halved in enough rounds for every
// variable to have entered a working set several times.
func (s *schedule) countNewtonRound() {
	const turns = 8
	if gap := s.status.Gap(); s.newtonRounds == 0 || gap <= s.newtonGap/2 {
		s.newtonRounds, s.newtonGap = 0, gap
	}
	s.newtonRounds++
	s.newtonFailed = s.newtonRounds > turns*(1+s.variables/activeset.NewVariables)
}

func (s *schedule) stalled() bool {
	return s.idle || s.roundsSince > stallRounds+s.variables/variablesPerStallRound ||
		s.effortSince > float64(stallEffort+s.variables/variablesPerStallEffort)
}

// task sizes the next round.
func (s *schedule) task(problem int, method device.Method, limits device.WorkingSet, tol float64) device.Task {
	const lists = 2 * len(dual.ViolatingPair{}.Up) // I_up and I_low of each side
	maxSteps := maxSMOSteps
	if method == device.SpectralPG {
		maxSteps = maxSpectralSteps
	}
	if method == device.SMO && s.variables <= limits.FullSetLimit {
		return device.Task{Problem: problem, NewVariables: lists * s.variables, Tolerance: max(tol/2, s.status.Gap()/fullSetReduction), MaxSteps: maxSteps}
	}
	newVariables := max(limits.NewVariables, s.status.Kept/keptPerNew, min(s.variables/variablesPerNew, limits.Size/4))
	newVariables = min(newVariables, limits.Size-s.status.Kept)
	reduction := cmp.Or(limits.Depth, defaultReduction)
	if s.warmRounds > 0 {
		reduction = warmReduction
	}
	if s.warmRounds == warmRounds {
		newVariables = max(lists, limits.NewVariables/warmNewDivisor)
	}
	return device.Task{
		Problem:       problem,
		Method:        method,
		NewVariables:  newVariables,
		ViolatorsOnly: method == device.SMO,
		Keep:          limits.MaxKept(),
		Tolerance:     max(tol/2, s.status.Gap()/reduction),
		MaxSteps:      maxSteps,
	}
}
