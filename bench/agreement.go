package main

import (
	"fmt"
	"math"
	"slices"
)

// agreement is how near a backend's answers are to a peer's. A nil field does not apply.
type agreement struct {
	Peer       string   `json:"peer"`
	SameLabels *float64 `json:"same_labels,omitempty"`
	// WorstValue is a share of the range of the peer's predictions.
	WorstValue *float64 `json:"worst_value,omitempty"`
	// WorstScore is over the points of a search.
	WorstScore *float64 `json:"worst_score,omitempty"`
}

// point is a search's parameters, by their flags' names, and its "score".
type point map[string]any

func agree(ours *measurement, peer result) *agreement {
	theirs, a := peer.Measured, &agreement{Peer: peer.Engine}
	if rows := len(theirs.predictions); rows > 0 && rows == len(ours.predictions) {
		same, worst := 0.0, 0.0
		for row, value := range theirs.predictions {
			if value == ours.predictions[row] {
				same++
			}
			worst = max(worst, math.Abs(value-ours.predictions[row]))
		}
		if theirs.MSE == nil {
			a.SameLabels = new(same / float64(rows))
		} else if spread := slices.Max(theirs.predictions) - slices.Min(theirs.predictions); spread > 0 {
			a.WorstValue = new(worst / spread)
		}
	}
	a.WorstScore = worstScore(ours.Points, theirs.Points)
	return a
}

// worstScore is nil unless each of the peer's points has a scored twin among ours.
func worstScore(ours, theirs []point) *float64 {
	if len(theirs) == 0 {
		return nil
	}
	worst := 0.0
	for _, their := range theirs {
		i := slices.IndexFunc(ours, their.sameParameters)
		if i < 0 {
			return nil
		}
		a, scored := ours[i]["score"].(float64)
		b, alsoScored := their["score"].(float64)
		if !scored || !alsoScored {
			return nil
		}
		worst = max(worst, math.Abs(a-b))
	}
	return &worst
}

// sameParameters passes over those that other lacks, as a linear kernel does gamma.
func (p point) sameParameters(other point) bool {
	for name, value := range p {
		if its, has := other[name]; has && name != "score" && fmt.Sprint(its) != fmt.Sprint(value) {
			return false
		}
	}
	return true
}
