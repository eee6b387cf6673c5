// Command importer trains on each backend from outside the module, for test-import.sh.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/gpu"
	"github.com/svmgpu/svmgpu/svm"
)

func main() {
	train(svm.Options{})
	backend, err := gpu.Open(gpu.Options{})
	if err != nil {
		fmt.Println(err)
		return
	}
	defer backend.Close()
	train(svm.Options{Backend: backend})
}

func train(options svm.Options) {
	set := &dataset.Set{
		X:      &dataset.Dense[float64]{Rows: 4, Cols: 1, Data: []float64{0, 1, 4, 5}},
		Labels: dataset.NumericLabels([]float64{1, 1, 2, 2}),
	}
	_, report, err := svm.Fit(context.Background(), set, options)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s converged: %t\n", report.Backend, report.Converged)
}
