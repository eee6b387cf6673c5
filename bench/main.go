// Command bench runs workloads through the svmgpu command, on each backend and
// beside scikit-learn and scikit-learn-intelex, and prints a Markdown table.
// bench/README.md is its manual.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/urfave/cli/v2"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := newApp(os.Stdout, os.Stderr).RunContext(ctx, os.Args)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func newApp(stdout, stderr io.Writer) *cli.App {
	return &cli.App{
		Name:  "bench",
		Usage: "time svmgpu beside its peers, and check its answers",
		Flags: append(suiteFlags("sklearn,intelex"),
			&cli.StringFlag{Name: "workloads", Usage: "a JSON `FILE` of workloads", DefaultText: "the built-in MNIST ones"},
			&cli.StringSliceFlag{Name: "only", Usage: "run just these `NAMES`, which may be patterns such as 'mnist-3v8-*'"},
			&cli.BoolFlag{Name: "stages", Usage: "also show where svmgpu's time went"},
			&cli.StringFlag{Name: "json", Usage: "keep the results in `FILE`, rewritten as each one ends"},
		),
		Action:       runBench,
		Commands:     []*cli.Command{publishedCommand(), growCommand(), generateCommand()},
		Writer:       stdout,
		ErrWriter:    stderr,
		OnUsageError: withoutHelp,
		// A child's exit status is not this program's.
		ExitErrHandler: func(*cli.Context, error) {},
	}
}

// suiteFlags are those that withSuite reads.
func suiteFlags(peers string) []cli.Flag {
	return []cli.Flag{
		dataFlag(),
		&cli.StringFlag{Name: "svmgpu", Usage: "the command's `PATH`", DefaultText: "beside bench, on PATH, or built from this checkout"},
		&cli.StringFlag{Name: "backends", Value: "cpu,cuda", Usage: "a `LIST` of backends, or none"},
		&cli.StringFlag{Name: "peers", Value: peers, Usage: "a `LIST` of peers, or none"},
		&cli.StringFlag{Name: "python", Value: "python3", Usage: "the `PATH` of a Python that has the peers"},
		&cli.IntFlag{Name: "repeat", Value: 1, Usage: "report the median time of `N` runs"},
	}
}

func dataFlag() cli.Flag {
	return &cli.StringSliceFlag{Name: "data", Usage: "a `FOLDER` to look for data files in; may be repeated"}
}

func withoutHelp(_ *cli.Context, err error, _ bool) error { return err }

func runBench(c *cli.Context) error {
	if c.NArg() > 0 {
		return fmt.Errorf("unexpected argument %q; see bench --help", c.Args().First())
	}
	workloads, err := selectWorkloads(c.String("workloads"), c.StringSlice("only"))
	if err != nil {
		return err
	}
	return withSuite(c, c.String("peers"), func(s *suite) error {
		// What has ended is worth printing even if the run is cut short.
		runErr := s.run(c.Context, workloads)
		_, err := io.WriteString(c.App.Writer, s.report.markdown(c.Bool("stages")))
		return cmp.Or(err, runErr, s.report.verdict())
	})
}

// withSuite finds the engines, and lends them and a scratch folder to use.
func withSuite(c *cli.Context, peers string, use func(*suite) error) error {
	if c.Int("repeat") < 1 {
		return errors.New("--repeat must be at least 1")
	}
	scratch, err := os.MkdirTemp("", "svmgpu-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	s := &suite{
		data: newFinder(c.StringSlice("data"), c.String("workloads"), scratch), scratch: scratch, repeat: c.Int("repeat"),
		jsonPath: c.String("json"), progress: c.App.ErrWriter, report: newReport(),
	}
	if err := s.addBackends(c.Context, c.String("backends"), c.String("svmgpu")); err != nil {
		return err
	}
	if err := s.addPeers(c.Context, peers, c.String("python")); err != nil {
		return err
	}
	return use(s)
}
