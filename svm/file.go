package svm

import "github.com/svmgpu/svmgpu/dataset"

// FormatVersion is the newest version of the model file that this package reads,
// and the one that it writes. docs/model-format.md defines it.
const FormatVersion = 1

const (
	formatName = "svmgpu-model"
	headerName = "model.json"
)

// formatHeader is the part of model.json that no version may change.
type formatHeader struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
}

// fileHeader is model.json.
type fileHeader struct {
	formatHeader
	Type       Type           `json:"type"`
	C          float64        `json:"C,omitempty"`
	HardMargin bool           `json:"hard_margin,omitempty"` // in place of C, as JSON has no infinity
	Nu         float64        `json:"nu,omitempty"`
	Epsilon    *float64       `json:"epsilon,omitempty"`
	Kernel     kernelHeader   `json:"kernel"`
	Classes    []string       `json:"classes,omitempty"`
	Schema     dataset.Schema `json:"schema"`
	Scaler     dataset.Scaler `json:"scaler"`
	Target     *affine        `json:"target,omitempty"`
	Sigmoids   []sigmoid      `json:"sigmoids,omitempty"`
	Imported   bool           `json:"imported,omitempty"`
	Marks      []float64      `json:"density_marks,omitempty"`
	Vectors    vectorsHeader  `json:"vectors"`
}

// kernelHeader converts to and from kernel.Func.
type kernelHeader struct {
	Kind   Kernel  `json:"name"`
	Gamma  float64 `json:"gamma,omitempty"`
	Coef0  float64 `json:"coef0,omitempty"`
	Degree int     `json:"degree,omitempty"`
}
