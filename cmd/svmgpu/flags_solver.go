package main

import (
	"cmp"
	"math"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/svmgpu/svmgpu/svm"
)

const solverHeading = "Solver:"

func solverFlags() []cli.Flag {
	return append([]cli.Flag{
		textFlag(solverHeading, "solver", "auto", "the `SOLVER`: auto, smo, linear, pgd or qp"),
		&cli.Float64Flag{Category: solverHeading, Name: "tol", Value: svm.DefaultTol, Usage: "stop when the worst KKT violation is under `GAP`"},
		&cli.DurationFlag{Category: resourcesHeading, Name: "max-time", DefaultText: "no limit", Usage: "end a solve after `DURATION`, such as 90s"},
	}, recipeFlags()...)
}

func recipeFlags() []cli.Flag {
	const heading = "Textbook recipe, which any of these selects for --solver pgd:"
	return []cli.Flag{
		&cli.IntFlag{Category: heading, Name: "batch-size", Value: svm.DefaultBatchSize, Usage: "step on `N` rows at a time"},
		&cli.Float64Flag{Category: heading, Name: "lr", Value: svm.DefaultRate, Usage: "the highest learning `RATE`"},
		&cli.IntFlag{Category: heading, Name: "epochs", Value: svm.DefaultEpochs, Usage: "pass over the rows at most `N` times"},
		&cli.Float64Flag{Category: heading, Name: "threshold", DefaultText: "0.001, less if every α is small", Usage: "keep the support vectors over `ALPHA`"},
	}
}

func parseSolverFlags(c *cli.Context, o *svm.Options) error {
	o.Tol, o.MaxTime = c.Float64("tol"), c.Duration("max-time")
	if slices.ContainsFunc(recipeFlags(), isSetIn(c)) {
		o.Recipe = &svm.Recipe{BatchSize: c.Int("batch-size"), Rate: c.Float64("lr"), Epochs: c.Int("epochs")}
		if c.IsSet("threshold") { // A zero would mean the default.
			o.Recipe.Threshold = cmp.Or(c.Float64("threshold"), math.SmallestNonzeroFloat64)
		}
	}
	return cmp.Or(
		o.Solver.UnmarshalText([]byte(c.String("solver"))),
		refuseZeros(c, "tol", "max-time", "batch-size", "lr", "epochs"))
}
