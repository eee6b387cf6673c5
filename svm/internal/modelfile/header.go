// Package modelfile reads and writes svmgpu's own model format, a zip file of JSON and
// NumPy arrays. docs/model-format.md defines it.
package modelfile

import (
	"github.com/svmgpu/svmgpu/internal/kernel"
	"github.com/svmgpu/svmgpu/svm/internal/trained"
)

// Version is the newest version that Read accepts. Marshal writes the oldest that can hold the model.
const Version = 2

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
	Type       trained.Type `json:"type"`
	C          float64      `json:"C,omitempty"`
	HardMargin bool         `json:"hard_margin,omitempty"` // in place of C, as JSON has no infinity
	Nu         float64      `json:"nu,omitempty"`
	Epsilon    *float64     `json:"epsilon,omitempty"`
	Kernel     kernelHeader `json:"kernel"`
	trained.Description
	Vectors vectorsHeader  `json:"vectors"`
	Weights *weightsHeader `json:"weights,omitempty"`
}

// kernelHeader converts to and from kernel.Func.
type kernelHeader struct {
	Kind   kernel.Kind `json:"name"`
	Gamma  float64     `json:"gamma,omitempty"`
	Coef0  float64     `json:"coef0,omitempty"`
	Degree int         `json:"degree,omitempty"`
}
