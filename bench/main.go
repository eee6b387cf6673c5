// Command bench runs workloads through the svmgpu command, on each backend and
// beside scikit-learn and scikit-learn-intelex, and prints a Markdown table.
// bench/README.md is its manual.
package main

import (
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
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "workloads", Usage: "a JSON `FILE` of workloads", DefaultText: "the built-in MNIST ones"},
			dataFlag(),
			&cli.StringSliceFlag{Name: "only", Usage: "run just these `NAMES`, which may be patterns such as 'mnist-3v8-*'"},
			&cli.StringFlag{Name: "svmgpu", Usage: "the command's `PATH`", DefaultText: "beside bench, on PATH, or built from this checkout"},
			&cli.StringFlag{Name: "backends", Value: "cpu,cuda", Usage: "a `LIST` of backends, or none"},
			&cli.StringFlag{Name: "peers", Value: "sklearn,intelex", Usage: "a `LIST` of peers, or none"},
			&cli.StringFlag{Name: "python", Value: "python3", Usage: "the `PATH` of a Python that has the peers"},
			&cli.IntFlag{Name: "repeat", Value: 1, Usage: "report the median of `N` runs"},
			&cli.BoolFlag{Name: "stages", Usage: "also show where svmgpu's time went"},
			&cli.StringFlag{Name: "json", Usage: "keep the results in `FILE`, rewritten as each one ends"},
		},
		Action:       runBench,
		Commands:     []*cli.Command{growCommand()},
		Writer:       stdout,
		ErrWriter:    stderr,
		OnUsageError: withoutHelp,
		// A child's exit status is not this program's.
		ExitErrHandler: func(*cli.Context, error) {},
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
	if c.Int("repeat") < 1 {
		return errors.New("--repeat must be at least 1")
	}
	workloads, err := selectWorkloads(c.String("workloads"), c.StringSlice("only"))
	if err != nil {
		return err
	}
	s := &suite{
		data: newFinder(c.StringSlice("data"), c.String("workloads")), repeat: c.Int("repeat"),
		jsonPath: c.String("json"), progress: c.App.ErrWriter, report: newReport(),
	}
	scratch, err := os.MkdirTemp("", "svmgpu-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if err := s.addBackends(c.Context, c.String("backends"), c.String("svmgpu"), scratch); err != nil {
		return err
	}
	if err := s.addPeers(c.Context, c.String("peers"), c.String("python")); err != nil {
		return err
	}
	// What has ended is worth printing even if the run is cut short.
	runErr := s.run(c.Context, workloads)
	if _, err := io.WriteString(c.App.Writer, s.report.markdown(c.Bool("stages"))); err != nil {
		return err
	}
	if runErr != nil {
		return runErr
	}
	return s.report.verdict()
}
