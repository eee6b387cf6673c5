package main

import "math"

// publishedTable holds published accuracies on MNIST's 3 against 8, with rows of unit length.
type publishedTable struct {
	// seeds is the number of runs whose median is compared.
	seeds int
	// matches is given the published accuracies and ours.
	matches func(published, ours accuracies) bool
	rows    []publishedRow
}

type publishedRow struct {
	flags     string
	published accuracies
}

// accuracies are in per cent.
type accuracies struct{ train, test float64 }

var scikitLearnTable = publishedTable{
	seeds: 1,
	matches: func(published, ours accuracies) bool {
		const slack = 100.0/1984 + 0.005 // one test row, and the published figure's rounding
		return math.Abs(ours.train-published.train) <= slack && math.Abs(ours.test-published.test) <= slack
	},
	rows: []publishedRow{
		{"kernel=linear C=0.01", accuracies{94.54, 95.31}},
		{"kernel=linear C=0.1", accuracies{96.50, 96.98}},
		{"kernel=linear C=1", accuracies{97.39, 96.82}},
		{"kernel=linear C=2", accuracies{97.48, 96.93}},
		{"kernel=linear C=4", accuracies{97.60, 96.93}},
		{"kernel=linear C=10", accuracies{97.79, 97.08}},
		{"kernel=poly degree=2 C=1", accuracies{99.57, 99.45}},
		{"kernel=poly degree=2 C=2", accuracies{99.73, 99.50}},
		{"kernel=poly degree=2 C=4", accuracies{99.92, 99.45}},
		{"kernel=poly degree=3 C=1", accuracies{99.84, 99.55}},
		{"kernel=poly degree=3 C=2", accuracies{99.96, 99.50}},
		{"kernel=poly degree=3 C=4", accuracies{99.99, 99.50}},
		{"kernel=rbf gamma=scale C=1", accuracies{99.56, 99.40}},
		{"kernel=rbf gamma=scale C=2", accuracies{99.78, 99.55}},
		{"kernel=rbf gamma=scale C=10", accuracies{100.00, 99.50}},
		{"kernel=rbf gamma=1 C=1", accuracies{99.41, 99.24}},
		{"kernel=rbf gamma=1 C=2", accuracies{99.70, 99.55}},
		{"kernel=rbf gamma=1 C=10", accuracies{99.98, 99.50}},
		{"kernel=rbf gamma=2 C=1", accuracies{99.79, 99.55}},
		{"kernel=rbf gamma=2 C=2", accuracies{99.96, 99.60}},
		{"kernel=rbf gamma=2 C=10", accuracies{100.00, 99.60}},
	},
}

// recipeTable's figures are of one shuffle each, so only a clear shortfall counts.
var recipeTable = publishedTable{
	seeds:   5,
	matches: func(published, ours accuracies) bool { return ours.test >= published.test-0.4 },
	rows: []publishedRow{
		{"solver=pgd kernel=linear C=0.1 lr=2 epochs=10", accuracies{96.53, 96.82}},
		{"solver=pgd kernel=linear C=1 lr=2 epochs=10", accuracies{97.10, 96.67}},
		{"solver=pgd kernel=linear C=2 lr=2 epochs=10", accuracies{96.96, 96.98}},
		{"solver=pgd kernel=linear C=4 lr=2 epochs=10", accuracies{96.85, 96.67}},
		{"solver=pgd kernel=linear C=10 lr=2 epochs=10", accuracies{96.35, 96.47}},
		{"solver=pgd kernel=linear C=2 lr=1 epochs=20", accuracies{97.31, 96.98}},
		{"solver=pgd kernel=poly degree=3 gamma=1 coef0=1 C=2 lr=0.1 epochs=20", accuracies{99.77, 99.50}},
		{"solver=pgd kernel=rbf gamma=2 C=2 lr=1 epochs=20", accuracies{99.97, 99.60}},
	},
}
