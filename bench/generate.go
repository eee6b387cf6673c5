package main

import (
	"bufio"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"
)

func generateCommand() *cli.Command {
	return &cli.Command{
		Name:      "generate",
		Usage:     "write seeded data as LIBSVM text, in SET.train and SET.test",
		ArgsUsage: strings.Join(slices.Sorted(maps.Keys(syntheticSets)), "|") + "...",
		Flags:     []cli.Flag{&cli.StringFlag{Name: "output", Value: ".", Usage: "the `FOLDER` to write in"}},
		Action: func(c *cli.Context) error {
			if c.NArg() == 0 {
				return fmt.Errorf("generate needs a set: %s", c.Command.ArgsUsage)
			}
			for _, name := range c.Args().Slice() {
				if err := generate(name, c.String("output")); err != nil {
					return err
				}
			}
			return nil
		},
		OnUsageError: withoutHelp,
	}
}

// generate writes a synthetic set's two files, holding one row at a time.
func generate(name, folder string) error {
	set, ok := syntheticSets[name]
	if !ok {
		return fmt.Errorf("no generated set is named %q", name)
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	next, stem := set.source(rand.New(rand.NewPCG(1, 1))), filepath.Join(folder, name)
	if err := writeLIBSVM(stem+".train", set.rows, next); err != nil {
		return err
	}
	return writeLIBSVM(stem+".test", set.rows/4, next)
}

func writeLIBSVM(path string, rows int, next func() sample) error {
	return writeFile(path, func(w *bufio.Writer) {
		var line []byte
		for range rows {
			s := next()
			line = strconv.AppendFloat(line[:0], s.label, 'g', 6, 64)
			for k, value := range s.values {
				column := k
				if s.columns != nil {
					column = s.columns[k]
				}
				line = strconv.AppendInt(append(line, ' '), int64(column+1), 10)
				line = strconv.AppendFloat(append(line, ':'), value, 'g', 6, 64)
			}
			line = append(line, '\n')
			_, _ = w.Write(line)
		}
	})
}

// writeFile lets fill ignore errors, since a bufio.Writer keeps its first for Flush.
func writeFile(path string, fill func(*bufio.Writer)) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	w := bufio.NewWriterSize(file, 1<<20)
	fill(w)
	return errors.Join(w.Flush(), file.Close())
}
