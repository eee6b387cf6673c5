package svm_test

import (
	"context"
	"fmt"
	"log"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/svm"
)

func Example() {
	ctx := context.Background()
	train := &dataset.Set{
		X: &dataset.Dense[float64]{Rows: 4, Cols: 2, Data: []float64{
			0, 0,
			1, 1,
			0, 1,
			1, 0,
		}},
		Labels: dataset.NewLabels([]string{"same", "same", "different", "different"}),
	}
	model, report, err := svm.Fit(ctx, train, svm.Options{C: 10})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d support vectors, objective %.2f\n", len(model.SupportIndices()), report.Objective)

	predicted, err := model.Predict(ctx, &dataset.Dense[float64]{Rows: 2, Cols: 2, Data: []float64{
		0.9, 0.8,
		0.1, 0.9,
	}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(predicted.Label(0), predicted.Label(1))
	// Output:
	// 4 support vectors, objective -2.68
	// same different
}

func ExampleModel_DecisionValues() {
	model, err := svm.Load("testdata/version1.zip")
	if err != nil {
		log.Fatal(err)
	}
	predicted, err := model.DecisionValues(context.Background(), &dataset.Dense[float64]{Rows: 1, Cols: 1, Data: []float64{22}})
	if err != nil {
		log.Fatal(err)
	}
	classes := model.Classes()
	for p, pair := range model.Pairs() {
		fmt.Printf("%s against %s: %+.1f\n", classes[pair.First], classes[pair.Later], predicted.Values.Data[p])
	}
	fmt.Println(predicted.Label(0))
	// Output:
	// low against mid: +1.4
	// low against top: +0.2
	// mid against top: -0.6
	// mid
}

func ExamplePredictions_Score() {
	model, err := svm.Load("testdata/version1.zip")
	if err != nil {
		log.Fatal(err)
	}
	predicted, err := model.Predict(context.Background(), &dataset.Dense[float64]{Rows: 4, Cols: 1, Data: []float64{9, 14, 21, 33}})
	if err != nil {
		log.Fatal(err)
	}
	score, err := predicted.Score(dataset.NewLabels([]string{"low", "mid", "mid", "top"}))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(score.Accuracy(), score.Confusion)
	// Output: 0.75 [[1 0 0] [1 1 0] [0 0 1]]
}

func ExampleTune() {
	ctx := context.Background()
	train, err := dataset.Read(ctx, "testdata/libsvm/targets.train", dataset.ReadOptions{})
	if err != nil {
		log.Fatal(err)
	}
	tuning, err := svm.Tune(ctx, train, svm.Options{Type: svm.EpsilonSVR}, svm.Search{
		Grid: svm.Grid{Kernel: []svm.Kernel{svm.Linear, svm.RBF}, C: []float64{0.1, 10}},
	})
	if err != nil {
		log.Fatal(err)
	}
	best := tuning.Best()
	fmt.Printf("%v kernel, C %v: %v %.1f\n", best.Options.Kernel, best.Options.C, tuning.Metric, best.Score)
	// Output: rbf kernel, C 10: r2 0.9
}
