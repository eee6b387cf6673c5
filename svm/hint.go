package svm

import (
	"math"

	"github.com/svmgpu/svmgpu/dataset"
)

// NeedsScaling reports whether a sample of x suggests that a fit with these
// options would be more accurate, or much faster, with Options.Scaling. That is
// so when a feature has a wide range, and either drowns a narrow one or meets a
// kernel that does not adapt to it as [GammaScale] does. x must be valid.
func NeedsScaling(x dataset.Matrix, o Options) bool {
	const wide = 50
	if o.Scaling != dataset.None || o.Kernel == Precomputed {
		return false
	}
	narrowest, widest := featureRanges(x)
	adapts := o.Uses("gamma") && o.Gamma == 0 && o.GammaRule == GammaScale
	return widest > wide && (widest > wide*narrowest || !adapts)
}

// featureRanges returns the extremes of max − min over the features that vary
// in evenly spaced rows of x.
func featureRanges(x dataset.Matrix) (narrowest, widest float64) {
	const sample = 256
	type span struct {
		low, high float64
		nonZeros  int
	}
	rows, _ := x.Dims()
	spans, buf, sampled := map[int]span{}, x.NewBuffer(), min(rows, sample)
	for i := range sampled {
		row := x.Row(i*rows/sampled, buf)
		for k, v := range row.Value {
			if v == 0 {
				continue
			}
			s, seen := spans[row.Column(k)]
			if !seen {
				s.low, s.high = v, v
			}
			spans[row.Column(k)] = span{min(s.low, v), max(s.high, v), s.nonZeros + 1}
		}
	}
	narrowest = math.Inf(1)
	for _, s := range spans {
		if s.nonZeros < sampled {
			s.low, s.high = min(s.low, 0), max(s.high, 0)
		}
		if s.high > s.low {
			narrowest, widest = min(narrowest, s.high-s.low), max(widest, s.high-s.low)
		}
	}
	return narrowest, widest
}
