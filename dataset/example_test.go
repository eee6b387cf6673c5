package dataset_test

import (
	"context"
	"fmt"
	"log"

	"github.com/svmgpu/svmgpu/dataset"
)

// The training file has semicolons and decimal commas. The second file has its
// columns in another order, and no labels.
func ExampleRead() {
	ctx := context.Background()
	train, err := dataset.Read(ctx, "testdata/flowers.csv", dataset.ReadOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(train.Columns, train.Labels.Names, train.Labels.Codes)

	schema := train.Schema()
	unknown, err := dataset.Read(ctx, "testdata/unknown.csv", dataset.ReadOptions{Like: &schema})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(unknown.X.Row(0, unknown.X.NewBuffer()).Value)
	// Output:
	// [length width] [setosa versicolor] [0 1 0]
	// [6.9 3.1]
}

func ExampleNewLabels() {
	labels := dataset.NewLabels([]string{"+1", "-1", "1.0"})
	fmt.Println(labels.Names, labels.Codes)
	// Output: [-1 +1] [1 0 1]
}

func ExampleFitScaler() {
	ctx := context.Background()
	x := &dataset.Dense[float64]{Rows: 3, Cols: 1, Data: []float64{10, 20, 50}}
	scaler, err := dataset.FitScaler(ctx, dataset.MinMax, x, dataset.ScaleOptions{})
	if err != nil {
		log.Fatal(err)
	}
	scaled, err := scaler.Apply(ctx, x, dataset.ScaleOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(scaled.Row(1, scaled.NewBuffer()).Value)
	// Output: [0.25]
}
