package main

import (
	"github.com/urfave/cli/v2"
)

func fitCommand() *cli.Command {
	return &cli.Command{
		Name:      "fit",
		Usage:     "train a model",
		ArgsUsage: "TRAIN",
		Flags:     trainingFlags(),
		Before:    refuseEmpty,
		Action:    runFit,
	}
}

func runFit(c *cli.Context) error {
	base, grid, err := parseModelFlags(c)
	if err != nil {
		return err
	}
	points, err := gridPoints(c, base, grid)
	if err != nil {
		return err
	}
	if len(points) > 1 {
		return usagef("fit takes one value for each parameter: tune takes lists")
	}
	t, err := newTraining(c, points[0])
	if err != nil {
		return err
	}
	defer t.close()
	report, err := t.fit(c.Context, t.equip(points[0], 1))
	if err != nil {
		return err
	}
	return t.finish(c.App.Writer, c.Bool("json"), report)
}
