package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/svm"
)

func fitCommand() *cli.Command {
	return &cli.Command{
		Name:      "fit",
		Usage:     "train a model",
		ArgsUsage: "TRAIN",
		Flags: slices.Concat([]cli.Flag{
			textFlag(filesHeading, "model", "", "save the model in `FILE`"),
			textFlag(filesHeading, "test", "", "score the model on `FILE`"),
			jsonFlag(),
		}, modelFlags(), readingFlags(), resourceFlags()),
		Before: refuseEmpty,
		Action: runFit,
	}
}

func runFit(c *cli.Context) error {
	options, err := parseModelFlags(c)
	if err != nil {
		return err
	}
	j, err := newJob(c)
	if err != nil {
		return err
	}
	defer j.close()
	modelPath, testPath := c.String("model"), c.String("test")
	if modelPath != "" {
		if err := refuseOverwrite("--model", modelPath, j.path, testPath); err != nil {
			return err
		}
		if modelPath, err = replaceableFile(modelPath); err != nil {
			return fmt.Errorf("cannot save the model in %s: %w", c.String("model"), err)
		}
	}

	train, test, err := j.loadTraining(c.Context, testPath)
	if err != nil {
		return err
	}
	rows, _ := train.X.Dims()
	options.Backend = j.chooseBackend(fitValues(rows, len(train.Labels.Names)), train.X)
	options.Threads, options.Memory = j.threads, j.memoryBeside(test)
	model, report, err := j.fit(c.Context, train, options)
	if err != nil {
		return err
	}
	if modelPath != "" {
		if err := model.Save(modelPath); err != nil {
			return err
		}
	}
	var tested *outcome
	if test != nil {
		if tested, err = j.predict(c.Context, model, options.Backend, test, false); err != nil {
			return fmt.Errorf("%s: %w", testPath, err)
		}
	}
	return j.finish(c.App.Writer, c.Bool("json"), newFitReport(j, rows, model, report, tested))
}

// loadTraining reads the training file, and the test file if there is one.
func (j *job) loadTraining(ctx context.Context, testPath string) (train, test *dataset.Set, err error) {
	err = j.load(ctx, func(ctx context.Context) (err error) {
		if train, err = j.read(ctx, j.path, j.memory); err != nil || testPath == "" {
			return err
		}
		test, err = j.readLike(ctx, testPath, j.memoryBeside(train), new(train.Schema()), train.Labels.Names)
		if err == nil && test.Labels.Codes == nil {
			return fmt.Errorf("%s: --test needs labels, and this file has none", testPath)
		}
		return err
	})
	return train, test, err
}

// fit trains a model, and keeps the user informed. Scaling counts as loading.
func (j *job) fit(ctx context.Context, train *dataset.Set, options svm.Options) (*svm.Model, *svm.Report, error) {
	bar := newProgressBar(j.stderr, isTerminal(j.stderr))
	if svm.NeedsScaling(train.X, options) {
		bar.advice = " (--scale may help)"
		j.remarkf("hint: the features have wide or very unequal ranges, so --scale standard or --scale maxabs may help")
	}
	options.Progress = bar.update
	model, report, err := svm.Fit(ctx, train, options)
	bar.erase()
	if err != nil {
		return nil, nil, err
	}
	j.loadTime += report.ScaleTime
	if !report.Converged {
		j.remarkf("--max-time ended the fit at a gap of %.3g, above the tolerance %g", report.Gap, options.Tol)
	}
	return model, report, nil
}
