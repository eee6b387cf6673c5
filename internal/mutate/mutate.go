// Package mutate damages inputs reproducibly, so that a plain go test gives each fuzz
// target a short run.
package mutate

import (
	"math/rand/v2"
	"slices"
)

// awkward holds what parsers tend to get wrong.
var awkward = []string{"", "0", "-1", "9999999999", "1e999", "nan", "\n", " ", ":", ",", `"`, "\x00", "\xff"}

// Mutants returns n copies of an input, each with a few edits.
func Mutants(input string, n int) []string {
	random := rand.New(rand.NewPCG(uint64(len(input)), 1))
	mutants := make([]string, n)
	for i := range mutants {
		b := []byte(input)
		for range 1 + random.IntN(3) {
			lo := random.IntN(len(b) + 1)
			hi := min(len(b), lo+random.IntN(4))
			patch := []byte(awkward[random.IntN(len(awkward))])
			if random.IntN(4) == 0 {
				from := random.IntN(len(input) + 1)
				patch = []byte(input[from:min(len(input), from+random.IntN(16))])
			}
			b = slices.Replace(b, lo, hi, patch...)
		}
		mutants[i] = string(b)
	}
	return mutants
}
