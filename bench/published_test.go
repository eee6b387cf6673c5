package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestPublishedTolerances(t *testing.T) {
	row := func(correct float64) float64 { return 100 * correct / 1984 }
	published := accuracies{97.39, 96.82} // 1,921 test rows
	for _, c := range []struct {
		ours        accuracies
		smo, recipe bool
	}{
		{accuracies{97.39, row(1920)}, true, true},
		{accuracies{97.39, row(1922)}, true, true},
		{accuracies{97.39, row(1923)}, false, true},
		{accuracies{97.30, row(1921)}, false, true},
		{accuracies{97.39, row(1913)}, false, true},
		{accuracies{97.39, row(1912)}, false, false},
	} {
		if smo, recipe := scikitLearnTable.matches(published, c.ours), recipeTable.matches(published, c.ours); smo != c.smo || recipe != c.recipe {
			t.Errorf("%v matches for SMO: %t, and for the recipe: %t", c.ours, smo, recipe)
		}
	}
}

func TestPublishedSections(t *testing.T) {
	self, dir := useMock(t, "Emulated GPU"), t.TempDir()
	check(t, os.Mkdir(filepath.Join(dir, "mnist"), 0o700))
	for _, part := range []string{"train", "t10k"} {
		check(t, os.WriteFile(filepath.Join(dir, "mnist", part+"-images-idx3-ubyte.gz"), nil, 0o600))
	}
	output, err := bench(t, "published", "--svmgpu", self, "--data", dir, "--output", dir, "--only", "mnist-rbf", "smo", "convergence")
	if err == nil || !strings.HasPrefix(err.Error(), "smo: ") || strings.Contains(err.Error(), "convergence") {
		t.Errorf("error %v, want one for smo alone", err)
	}
	wantPhrases(t, output, "| kernel=linear C=1 | cpu | 97.39 / 96.82 | 95.00 / 90.00 | MISMATCH |",
		"| mnist-rbf | cpu | pgd | 6.00 | 6.00 | 6.00 | 3.00 | -100.00 | 90.00% |", "| mnist-rbf | cuda | pgd | - | - | - | - | -100.00 |")
}
