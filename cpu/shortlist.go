package cpu

type candidate struct {
	urgency  float64
	variable int32
}

// beats is a total order, so that the choice does not depend on how a scan is split.
func (c candidate) beats(other candidate) bool {
	return c.urgency > other.urgency || c.urgency == other.urgency && c.variable < other.variable
}

// shortlist finds the most urgent of a stream of candidates. It collects twice its
// quota and then drops the worse half, so most of the stream fails one comparison.
type shortlist struct {
	candidates []candidate
	quota      int
	bar        float64 // what a candidate must exceed
}

func (s *shortlist) reset(quota int, bar float64) {
	*s = shortlist{s.candidates[:0], max(1, quota), bar}
}

func (s *shortlist) add(c candidate) {
	if s.candidates = append(s.candidates, c); len(s.candidates) == 2*s.quota {
		s.trim()
	}
}

func (s *shortlist) trim() {
	if len(s.candidates) > s.quota {
		partition(s.candidates, s.quota-1)
		s.candidates, s.bar = s.candidates[:s.quota], s.candidates[s.quota-1].urgency
	}
}

// partition puts the k-th most urgent candidate at k, with none less urgent before
// it and none more urgent after (Hoare's selection).
func partition(c []candidate, k int) {
	for lo, hi := 0, len(c)-1; lo < hi; {
		pivot, i, j := c[k], lo, hi
		for i <= j {
			for c[i].beats(pivot) {
				i++
			}
			for pivot.beats(c[j]) {
				j--
			}
			if i <= j {
				c[i], c[j] = c[j], c[i]
				i, j = i+1, j-1
			}
		}
		if j < k {
			lo = i
		}
		if k < i {
			hi = j
		}
	}
}
