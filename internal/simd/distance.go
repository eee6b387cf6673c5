package simd

// SquaredDistance returns ‖a − b‖² for vectors of one length.
func SquaredDistance(a, b []float64) (sum float64) {
	const unit = 16
	done := 0
	if vectorDistance != nil && len(a) >= unit {
		done = len(a) &^ (unit - 1)
		sum = vectorDistance(a[:done], b[:done])
	}
	for k := done; k < len(a); k++ {
		sum += (a[k] - b[k]) * (a[k] - b[k])
	}
	return sum
}

// vectorDistance is SquaredDistance for a multiple of 16 elements, or nil.
var vectorDistance func(a, b []float64) float64
