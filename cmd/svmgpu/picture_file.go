package main

import (
	"bytes"
	"fmt"
	"io"

	"github.com/svmgpu/svmgpu/internal/replace"

	"github.com/urfave/cli/v2"

	"github.com/svmgpu/svmgpu/internal/plot"
)

// pictureOutput is where to save a picture. Its path is "" if none was asked for.
type pictureOutput struct {
	path   string
	format plot.Format
}

// pictureFile is outputFile for a picture.
func pictureFile(c *cli.Context, flag string, inputs ...string) (p pictureOutput, err error) {
	if p.format, err = plot.FormatOf(c.String(flag)); err != nil && c.IsSet(flag) {
		return p, usagef("--%s: %v", flag, err)
	}
	p.path, err = outputFile(c, flag, inputs...)
	return p, err
}

func (p pictureOutput) save(draw func(io.Writer, plot.Format) error) error {
	var picture bytes.Buffer
	err := draw(&picture, p.format)
	if err == nil {
		err = replace.File(p.path, picture.Bytes())
	}
	if err != nil {
		return fmt.Errorf("cannot draw %s: %w", p.path, err)
	}
	return nil
}
