package simd

// ScreenWidth is how many variables [Screen] takes at a time.
const ScreenWidth = 64

// Screen returns a bit for each of the first ScreenWidth variables, or as many as g has.
// It is set for at least those whose g is not finite, those with room to rise and
// g < limits[s][0], and those with room to fall and g > limits[s][1]. β lies between zero
// and its bound, and s is 1 if that is negative.
func Screen(beta, bound, g []float64, limits [2][2]float64) uint64 {
	if vectorScreen == nil || len(g) < ScreenWidth {
		return 1<<min(len(g), ScreenWidth) - 1
	}
	type run = *[ScreenWidth]float64
	return vectorScreen(run(beta), run(bound), run(g), limits)
}

// vectorScreen is Screen for a whole run, or nil.
var vectorScreen func(beta, bound, g *[ScreenWidth]float64, limits [2][2]float64) uint64
