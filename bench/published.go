package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

var sections = []string{"smo", "recipe", "speed", "convergence", "qp"}

func publishedCommand() *cli.Command {
	return &cli.Command{
		Name:      "published",
		Usage:     "set the three solvers beside published results, their peers and each other",
		ArgsUsage: "[" + strings.Join(sections, "|") + "]...",
		Flags: append(suiteFlags("sklearn,numpy,cvxopt"),
			&cli.StringSliceFlag{Name: "only", Value: cli.NewStringSlice("mnist-3v8-*", "mnist-rbf"), Usage: "the `NAMES` of the workloads for convergence"},
			&cli.StringFlag{Name: "output", Value: ".", Usage: "the `FOLDER` for convergence's pictures"},
		),
		Action:       runPublished,
		OnUsageError: withoutHelp,
	}
}

func runPublished(c *cli.Context) error {
	chosen, err := parseList("published", cmp.Or(strings.Join(c.Args().Slice(), ","), strings.Join(sections, ",")), sections...)
	if err != nil {
		return err
	}
	peers := "none"
	if slices.Contains(chosen, "speed") || slices.Contains(chosen, "qp") {
		peers = c.String("peers")
	}
	return withSuite(c, peers, func(s *suite) error {
		if len(s.backends()) == 0 {
			return errors.New("no backend is available")
		}
		var faults []error
		for _, name := range chosen {
			text, err := s.section(c, name)
			if _, err := fmt.Fprintf(c.App.Writer, "## %s\n\n%s\n", name, text); err != nil {
				return err
			}
			if err != nil {
				faults = append(faults, fmt.Errorf("%s: %w", name, err))
			}
			if c.Err() != nil {
				break
			}
		}
		return errors.Join(faults...)
	})
}

// section returns as much Markdown as was measured, even with an error.
func (s *suite) section(c *cli.Context, name string) (string, error) {
	switch name {
	case "smo":
		return s.reproduce(c.Context, scikitLearnTable)
	case "recipe":
		return s.reproduce(c.Context, recipeTable)
	case "speed":
		return s.runBuiltIn(c.Context, "pgd-*", "recipe-*")
	case "qp":
		return s.runBuiltIn(c.Context, "qp-*")
	}
	return s.convergence(c.Context, c.StringSlice("only"), c.String("output"))
}

func (s *suite) runBuiltIn(ctx context.Context, patterns ...string) (string, error) {
	workloads, err := selectWorkloads("", patterns)
	if err != nil {
		return "", err
	}
	s.report.Results = nil
	err = s.run(ctx, workloads)
	return s.report.markdown(false), cmp.Or(err, s.report.verdict())
}

// locateBuiltIn returns the built-in workloads that match, ready to run.
func (s *suite) locateBuiltIn(ctx context.Context, patterns ...string) ([]workload, error) {
	workloads, err := selectWorkloads("", patterns)
	for i := 0; i < len(workloads) && err == nil; i++ {
		workloads[i], err = s.data.locate(ctx, workloads[i])
	}
	return workloads, err
}
