package main

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/svmgpu/svmgpu/svm"
)

func modelFlags() []cli.Flag {
	flags := []cli.Flag{textFlag(modelHeading, "type", "c-svc", "the `TYPE` of machine: c-svc, nu-svc, one-class, epsilon-svr or nu-svr")}
	aliases := map[string][]string{"C": {"c"}, "gamma": {"g"}} // as in LIBSVM
	for _, p := range svm.Parameters() {
		flags = append(flags, textFlag(modelHeading, p.Name, p.Default(), p.Usage, aliases[p.Name]...))
	}
	return append(flags,
		textFlag(modelHeading, "multiclass", "ovo", "the `SCHEME` for over two classes: ovo (each pair) or ovr (each against the rest)"),
		textFlag(modelHeading, "loss", "hinge", "the linear kernel's `LOSS`: hinge or squared-hinge"),
		&cli.Float64Flag{Category: modelHeading, Name: "intercept-scale", DefaultText: "no penalty", Usage: "penalise a linear model's intercept, as the weight of a feature that is always `VALUE`"},
		switchFlag(modelHeading, "no-intercept", "fix a linear model's intercept at zero"),
		textFlag(modelHeading, "scale", "none", "feature scaling `METHOD`, kept in the model: none, unit, standard, minmax or maxabs"),
		switchFlag(modelHeading, "scale-target", "standardise a regression's target; predict undoes it"),
		textFlag(modelHeading, "class-weight", "", "the classes' `WEIGHTS`: balanced, or LABEL=W,..."),
		switchFlag(modelHeading, "probability", "calibrate a classifier, for predict --probability"),
		&cli.Uint64Flag{Category: modelHeading, Name: "seed", DefaultText: "0, but tune's folds are shuffled only if it is given", Usage: "the `SEED` of every random choice"},
	)
}

// parseModelFlags returns the options that modelFlags and solverFlags give, and the
// lists of values that were given for parameters.
func parseModelFlags(c *cli.Context) (o svm.Options, grid svm.Grid, err error) {
	o = svm.Options{
		Seed: c.Uint64("seed"), ScaleTarget: c.Bool("scale-target"), Probability: c.Bool("probability"),
		InterceptScale: c.Float64("intercept-scale"), NoIntercept: c.Bool("no-intercept"),
	}
	err = cmp.Or(
		o.Type.UnmarshalText([]byte(c.String("type"))),
		o.Multiclass.UnmarshalText([]byte(c.String("multiclass"))),
		o.Loss.UnmarshalText([]byte(c.String("loss"))),
		o.Scaling.UnmarshalText([]byte(c.String("scale"))),
		parseClassWeights(c.String("class-weight"), &o),
		parseGrid(c, &grid),
		parseSolverFlags(c, &o),
	)
	if err != nil {
		return o, grid, usagef("%v", err)
	}
	return o, grid, nil
}

// gridPoints returns a grid's points, and refuses a parameter that none of them has.
func gridPoints(c *cli.Context, base svm.Options, grid svm.Grid) ([]svm.Options, error) {
	points, err := grid.Points(base)
	if err != nil {
		return nil, usagef("%v", err)
	}
	for _, p := range svm.Parameters() {
		if !c.IsSet(p.Name) || slices.ContainsFunc(points, p.In) {
			continue
		}
		if p.OfKernel() {
			return nil, usagef("--%s does not apply to the %v kernel", p.Name, points[0].Kernel)
		}
		return nil, usagef("--%s does not apply to %v", p.Name, base.Type)
	}
	return points, nil
}

// parseGrid reads the comma-separated values of each parameter that was given.
func parseGrid(c *cli.Context, grid *svm.Grid) error {
	for _, p := range svm.Parameters() {
		if !c.IsSet(p.Name) {
			continue
		}
		for _, item := range splitList(c.String(p.Name)) {
			if err := p.AddTo(grid, item); errors.As(err, new(*strconv.NumError)) {
				return usagef("invalid value %q for --%s", item, p.Name)
			} else if err != nil {
				return err
			}
		}
	}
	return nil
}

func parseClassWeights(text string, o *svm.Options) error {
	if o.Balanced = text == "balanced"; o.Balanced {
		return nil
	}
	o.ClassWeights = map[string]float64{}
	for _, item := range splitList(text) {
		at := strings.LastIndexByte(item, '=') // A label may hold one too, as in <=50K.
		weight, err := strconv.ParseFloat(strings.TrimSpace(item[at+1:]), 64)
		if at < 1 || err != nil {
			return usagef("--class-weight must be balanced or LABEL=WEIGHT,..., not %q", text)
		}
		label := strings.TrimSpace(item[:at])
		if _, twice := o.ClassWeights[label]; twice {
			return usagef("--class-weight names the class %q twice", label)
		}
		o.ClassWeights[label] = weight
	}
	return nil
}
