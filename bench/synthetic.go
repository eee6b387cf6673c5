package main

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
)

// sample is a labelled row. A dense one has no columns.
type sample struct {
	label   float64
	columns []int
	values  []float64
}

// syntheticSets gives each set's training rows, and its endless source of them.
var syntheticSets = map[string]struct {
	rows   int
	source func(*rand.Rand) func() sample
}{
	"text":       {20_000, documents},
	"embeddings": {30_000, embeddings},
	"friedman":   {20_000, friedman},
	"blobs":      {2_000, blobs},
	"tiny":       {100, clouds{width: 10, classes: 2, apart: 1.5}.source},
	"tall":       {200_000, clouds{width: 2, classes: 2, apart: 2}.source},
	"wide":       {2_000, clouds{width: 5_000, classes: 2, apart: 3}.source},
	"thousand":   {20_000, clouds{width: 1_000, classes: 2, apart: 1.5}.source},
	"classes":    {10_000, clouds{width: 768, classes: 20, apart: 3.5}.source},
	"unequal":    {40_000, clouds{width: 30, classes: 2, apart: 2, firstShare: 0.96}.source},
	"incomes":    {1_000_000, clouds{width: 3, classes: 2, apart: 1.5, decades: 5}.source},
	"unscaled":   {10_000, clouds{width: 12, classes: 2, apart: 1.5, decades: 3}.source},
}

// documents are word counts on four topics. Words follow Zipf's law, and a topic
// has a ranking of its own for a part of them.
func documents(random *rand.Rand) func() sample {
	const (
		topics, vocabulary, topicalShare = 4, 1_000_000, 0.06
		scatter                          = 611_953 // prime, so it permutes the columns
	)
	ranks := rand.NewZipf(random, 1.1, 2, vocabulary-1)
	return func() sample {
		topic, counts := random.IntN(topics), map[int]float64{}
		for range 20 + random.IntN(160) {
			rank := ranks.Uint64()
			if random.Float64() < topicalShare {
				rank += 200 * uint64(1+topic)
			}
			counts[int(rank*scatter%vocabulary)]++
		}
		s := sample{label: float64(topic), columns: slices.Sorted(maps.Keys(counts))}
		for _, column := range s.columns {
			s.values = append(s.values, 1+math.Log(counts[column]))
		}
		return s
	}
}

// embeddings are ten classes of real vectors, each four overlapping Gaussians.
func embeddings(random *rand.Rand) func() sample {
	const classes, width = 10, 256
	centres := make([][]float64, 4*classes)
	for i := range centres {
		centres[i] = around(random, make([]float64, width), 1)
	}
	return func() sample {
		i := random.IntN(len(centres))
		return sample{label: float64(i % classes), values: around(random, centres[i], 3)}
	}
}

// friedman is Friedman's first regression problem, in which five of ten features count.
func friedman(random *rand.Rand) func() sample {
	return func() sample {
		x := make([]float64, 10)
		for k := range x {
			x[k] = random.Float64()
		}
		target := 10*math.Sin(math.Pi*x[0]*x[1]) + 20*(x[2]-0.5)*(x[2]-0.5) + 10*x[3] + 5*x[4]
		return sample{label: target + random.NormFloat64(), values: x}
	}
}

// blobs are two classes in the plane, far enough apart to be separable.
func blobs(random *rand.Rand) func() sample {
	return func() sample {
		side := float64(2*random.IntN(2) - 1)
		return sample{label: side, values: around(random, []float64{4 * side, 3 * side}, 1)}
	}
}

// clouds are Gaussian classes, whose centres lie about so many deviations from zero.
type clouds struct {
	width, classes int
	apart          float64
	firstShare     float64 // of the rows goes to the first class, and the rest evenly to all
	decades        float64 // between the scales of the first and last columns
}

func (c clouds) source(random *rand.Rand) func() sample {
	centres := make([][]float64, c.classes)
	for i := range centres {
		centres[i] = around(random, make([]float64, c.width), c.apart/math.Sqrt(float64(c.width)))
	}
	return func() sample {
		class := random.IntN(c.classes)
		if random.Float64() < c.firstShare {
			class = 0
		}
		x := around(random, centres[class], 1)
		for k := range x {
			x[k] *= math.Pow(10, c.decades*float64(k)/float64(c.width-1))
		}
		return sample{label: float64(class), values: x}
	}
}

func around(random *rand.Rand, centre []float64, deviation float64) []float64 {
	point := slices.Clone(centre)
	for k := range point {
		point[k] += deviation * random.NormFloat64()
	}
	return point
}
