package main

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/svmgpu/svmgpu/svm"
)

// The headings under which --help lists flags, in their alphabetical order.
const (
	filesHeading     = "Files:"
	modelHeading     = "Model:"
	readingHeading   = "Reading data:"
	resourcesHeading = "Resources:"
)

func jsonFlag() cli.Flag {
	return &cli.BoolFlag{Name: "json", Usage: "write one JSON object to standard output, and nothing else there", DisableDefaultText: true}
}

func textFlag(heading, name, value, usage string, aliases ...string) cli.Flag {
	return &cli.StringFlag{Category: heading, Name: name, Value: value, DefaultText: value, Usage: usage, Aliases: aliases}
}

func modelFlags() []cli.Flag {
	return []cli.Flag{
		textFlag(modelHeading, "type", "c-svc", "the `TYPE` of machine: c-svc"),
		textFlag(modelHeading, "solver", "smo", "the `SOLVER`: smo"),
		textFlag(modelHeading, "kernel", svm.RBF.String(), "the `KERNEL`: rbf, linear, poly or sigmoid"),
		textFlag(modelHeading, "gamma", "scale", "the kernel's `GAMMA`: scale, auto or a number", "g"),
		textFlag(modelHeading, "scale", "none", "feature scaling `METHOD`, kept in the model: none, unit, standard, minmax or maxabs"),
		&cli.Float64Flag{Category: modelHeading, Name: "C", Aliases: []string{"c"}, Value: svm.DefaultC, Usage: "the `COST` of a margin violation"},
		&cli.IntFlag{Category: modelHeading, Name: "degree", Value: svm.DefaultDegree, Usage: "the `POWER` of the poly kernel"},
		&cli.Float64Flag{Category: modelHeading, Name: "coef0", Usage: "the constant `TERM` of the poly and sigmoid kernels"},
		&cli.Float64Flag{Category: modelHeading, Name: "tol", Value: svm.DefaultTol, Usage: "stop when the worst KKT violation is under `GAP`"},
		&cli.DurationFlag{Category: resourcesHeading, Name: "max-time", DefaultText: "no limit", Usage: "keep the model reached after `DURATION`, such as 90s"},
	}
}

// kernelsOf lists the kernels that have each parameter.
var kernelsOf = []struct {
	flag    string
	kernels []svm.Kernel
}{
	{"gamma", []svm.Kernel{svm.RBF, svm.Poly, svm.Sigmoid}},
	{"coef0", []svm.Kernel{svm.Poly, svm.Sigmoid}},
	{"degree", []svm.Kernel{svm.Poly}},
}

// parseModelFlags returns the options that modelFlags give.
func parseModelFlags(c *cli.Context) (svm.Options, error) {
	o := svm.Options{
		C: c.Float64("C"), Degree: c.Int("degree"), Coef0: c.Float64("coef0"),
		Tol: c.Float64("tol"), MaxTime: c.Duration("max-time"),
	}
	for _, only := range [][2]string{{"type", "c-svc"}, {"solver", "smo"}} {
		if value := c.String(only[0]); !strings.EqualFold(value, only[1]) {
			return o, usagef("--%s %s is not available: only %s is", only[0], value, only[1])
		}
	}
	if err := o.Kernel.UnmarshalText([]byte(c.String("kernel"))); err != nil {
		return o, usagef("%v", err)
	}
	if err := o.Scaling.UnmarshalText([]byte(c.String("scale"))); err != nil {
		return o, usagef("%v", err)
	}
	for _, parameter := range kernelsOf {
		if c.IsSet(parameter.flag) && !slices.Contains(parameter.kernels, o.Kernel) {
			return o, usagef("--%s does not apply to the %v kernel", parameter.flag, o.Kernel)
		}
	}
	switch gamma := c.String("gamma"); strings.ToLower(gamma) {
	case "scale":
	case "auto":
		o.GammaRule = svm.GammaAuto
	default:
		var err error
		if o.Gamma, err = strconv.ParseFloat(gamma, 64); err != nil || o.Gamma == 0 {
			return o, usagef("--gamma must be scale, auto or a positive number, not %q", gamma)
		}
	}
	if err := refuseZeros(c, "C", "degree", "tol", "max-time"); err != nil {
		return o, err
	}
	if err := o.Validate(); err != nil {
		return o, usagef("%v", err)
	}
	return o, nil
}

// refuseZeros reports a numeric flag given as zero, which package svm would take
// to mean its default.
func refuseZeros(c *cli.Context, flags ...string) error {
	for _, flag := range flags {
		if c.IsSet(flag) && slices.Contains([]any{0, 0.0, time.Duration(0)}, c.Value(flag)) {
			return usagef("--%s must be positive, not 0", flag)
		}
	}
	return nil
}

// refuseEmpty reports a flag given as "", as an unset shell variable gives it.
func refuseEmpty(c *cli.Context) error {
	for _, flag := range c.Command.Flags {
		if name := flag.Names()[0]; c.IsSet(name) && c.Value(name) == "" {
			return usagef("--%s is empty", name)
		}
	}
	return nil
}

// splitList splits a flag's comma-separated value.
func splitList(value string) []string {
	if value == "" {
		return nil
	}
	items := strings.Split(value, ",")
	for i, item := range items {
		items[i] = strings.TrimSpace(item)
	}
	return items
}
