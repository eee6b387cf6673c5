package main

import (
	"github.com/urfave/cli/v2"

	"github.com/svmgpu/svmgpu/svm"
)

func inspectCommand() *cli.Command {
	return &cli.Command{
		Name:      "inspect",
		Usage:     "show what a model holds",
		ArgsUsage: "MODEL",
		Flags:     []cli.Flag{jsonFlag()},
		Action:    runInspect,
	}
}

func runInspect(c *cli.Context) error {
	path, err := fileArgument(c)
	if err != nil {
		return err
	}
	model, err := svm.Load(path)
	if err != nil {
		return err
	}
	r, err := newInspectReport(model)
	if err != nil {
		return err
	}
	return writeReport(c.App.Writer, c.Bool("json"), r)
}
