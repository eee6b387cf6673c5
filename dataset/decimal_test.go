package dataset

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestDecimalsRoundAsStrconvDoes(t *testing.T) {
	texts := []string{
		"-0", "0e-27", "1e", "1e+", "1.e1", ".5E-0", ".", "-", "1e-28", "1e18446744073709551616", "0.1234567:9",
		"9007199254740993", "9007199254740995", "4503599627370496.5", "4503599627370496.501",
		"9999999999999999999", "18446744073709551617", "0.00012345678901234567", "0.000000000000000000000",
	}
	random := rand.New(rand.NewPCG(1, 0))
	for range 50_000 {
		value := random.NormFloat64() * math.Pow10(random.IntN(30)-15)
		texts = append(texts, fmt.Sprint(value), fmt.Sprintf("%.*e", random.IntN(21), value),
			fmt.Sprintf("%de-%d", random.Uint64()>>random.IntN(64), random.IntN(30)))
	}
	for _, text := range texts {
		want, err := strconv.ParseFloat(text, 64)
		if got, ok := parsePlain(text); ok != (err == nil) || ok && math.Float64bits(got) != math.Float64bits(want) {
			t.Fatalf("%s: got %v, %v, want %v, %v", text, got, ok, want, err)
		}
	}
}
