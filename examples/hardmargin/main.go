// Command hardmargin generates two blobs, fits a hard margin between them, predicts
// two new points, and draws it all in hard-margin.png.
package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log"
	"math"
	"math/rand/v2"
	"os"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/picture"
	"github.com/svmgpu/svmgpu/svm"
)

func main() {
	if err := run(context.Background(), os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, out io.Writer) error {
	set := twoBlobs(50)
	model, _, err := svm.Fit(ctx, set, svm.Options{Solver: svm.QP, Kernel: svm.Linear, C: math.Inf(1)})
	if err != nil {
		return err
	}
	line, err := model.Hyperplanes()
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "w = %.3f, b = %.3f, margin %.3f\n", line.Weights[0], line.Intercepts[0], line.Margins[0])

	points := &dataset.Dense[float64]{Rows: 2, Cols: 2, Data: []float64{0.5, 4.5, 6.5, 2}}
	predicted, err := model.Predict(ctx, points)
	if err != nil {
		return err
	}
	for i := range points.Rows {
		fmt.Fprintln(out, points.Row(i, nil).Value, "is", predicted.Label(i))
	}

	var png bytes.Buffer
	drawing := picture.Decision{Title: "A hard margin", Model: model, Data: set, New: points}
	if err := drawing.Write(ctx, &png, picture.PNG); err != nil {
		return err
	}
	return os.WriteFile("hard-margin.png", png.Bytes(), 0o666)
}

// twoBlobs returns so many points around (1, 2), and as many around (6, 4.5).
func twoBlobs(each int) *dataset.Set {
	random := rand.New(rand.NewPCG(1, 2))
	near := func(centre float64) float64 { return centre + 0.8*random.NormFloat64() }
	x := &dataset.Dense[float64]{Rows: 2 * each, Cols: 2}
	var labels []string
	for range each {
		x.Data = append(x.Data, near(1), near(2), near(6), near(4.5))
		labels = append(labels, "left", "right")
	}
	return &dataset.Set{X: x, Labels: dataset.NewLabels(labels), Columns: []string{"x", "y"}}
}
