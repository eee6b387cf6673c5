package main

import (
	"cmp"
	"fmt"
	"os"

	"github.com/svmgpu/svmgpu/internal/plot"
	"github.com/svmgpu/svmgpu/svm"
)

// traceTo has the options' fit write its trace to a file, until stop.
func traceTo(path string, o *svm.Options) (stop func() error, err error) {
	file, err := os.Create(path)
	if err != nil {
		return nil, fmt.Errorf("cannot write the trace: %w", err)
	}
	trace := plot.NewTraceWriter(file)
	o.Trace = trace.Add
	return func() error { return cmp.Or(trace.Err(), file.Close()) }, nil
}
