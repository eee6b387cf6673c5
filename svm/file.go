package svm

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/svmgpu/svmgpu/diag"
	"github.com/svmgpu/svmgpu/internal/replace"
	"github.com/svmgpu/svmgpu/svm/internal/libsvm"
	"github.com/svmgpu/svmgpu/svm/internal/modelfile"
	"github.com/svmgpu/svmgpu/svm/internal/trained"
)

// FormatVersion is the newest version of the model file that this package reads. It writes the
// oldest that can hold the model. docs/model-format.md defines it.
const FormatVersion = modelfile.Version

// Load is [Read] for a file.
func Load(path string) (*Model, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s: a model must be a regular file", path)
	}
	m, err := Read(file, info.Size())
	return m, diag.InData(path, err)
}

// Read decodes a model file of the given size, in this package's format or LIBSVM's.
// It refuses one that is cut short, altered, inconsistent or of a newer version, and
// allocates in proportion to size.
func Read(r io.ReaderAt, size int64) (m *Model, err error) {
	var parts *trained.Model
	if !libsvm.Detect(r) {
		parts, err = modelfile.Read(r, size, checkStoredOptions)
	} else if parts, err = libsvm.Read(io.NewSectionReader(r, 0, size), checkStoredOptions); err != nil {
		err = diag.DataErrorf("cannot use this LIBSVM model: %s", err.Error()) // Wrapping would make a bad parameter an OptionError.
	}
	if err != nil {
		return nil, err
	}
	parts.Expansion.Collapse(1)
	return &Model{parts: *parts}, nil
}

// checkStoredOptions validates the options in a file, where a zero does not mean the default.
func checkStoredOptions(parts *trained.Model) error {
	o := (&Model{parts: *parts}).Options()
	missing := func(p Parameter) bool {
		return o.Uses(p.Name) && (p.OfKernel() || !parts.Imported) && p.Value(o) != p.Value(o.withDefaults())
	}
	if slices.ContainsFunc(parameters, missing) || o.Uses("gamma") && o.Gamma == 0 {
		return errors.New("a parameter is missing or zero")
	}
	return o.Validate()
}

// Save writes the model to a file. It replaces an existing one atomically, so that a
// failure leaves that file whole. A symbolic link stays, and its target is replaced.
func (m *Model) Save(path string) error {
	data, err := m.MarshalBinary()
	if err != nil {
		return fmt.Errorf("cannot save %s: %w", path, err)
	}
	return replace.Files(context.Background(), replace.File{Path: path, Write: replace.Bytes(data)})
}

// MarshalBinary returns the bytes of the model's file, which [Read] accepts. They
// depend on nothing but the model.
func (m *Model) MarshalBinary() ([]byte, error) {
	if m.parts.Intercepts == nil {
		return nil, errEmptyModel
	}
	return modelfile.Marshal(&m.parts)
}

// WriteLIBSVM writes a model file for LIBSVM's svm-predict. That format has no room
// for feature scaling, one-vs-rest, or labels other than 32-bit integers, so a model with
// any of those is refused before anything is written.
func (m *Model) WriteLIBSVM(w io.Writer) error {
	if m.parts.Intercepts == nil {
		return errEmptyModel
	}
	return libsvm.Write(w, &m.parts)
}
