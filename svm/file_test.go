package svm_test

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"io/fs"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/internal/mutate"
	"github.com/svmgpu/svmgpu/svm"
)

func read(data []byte) (*svm.Model, error) { return svm.Read(bytes.NewReader(data), int64(len(data))) }

// smallFile returns a model of three classes in the given layout.
func smallFile(t testing.TB, layout string) []byte {
	t.Helper()
	set := blobs(9, 3)
	set.X = layouts(set.X)[layout]
	model, _, err := svm.Fit(t.Context(), set, svm.Options{Gamma: 2})
	require.NoError(t, err)
	return marshal(t, model)
}

// members is a zip file taken apart.
type members map[string][]byte

func unzip(t testing.TB, data []byte) members {
	t.Helper()
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	require.NoError(t, err)
	m := members{}
	for _, file := range archive.File {
		m[file.Name], err = fs.ReadFile(archive, file.Name)
		require.NoError(t, err)
	}
	return m
}

// zip puts the members together, with right checksums.
func (m members) zip(t *testing.T, method uint16) []byte {
	t.Helper()
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for name, content := range m {
		w, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: method})
		require.NoError(t, err)
		_, err = w.Write(content)
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())
	return data.Bytes()
}

func TestFileRoundTrips(t *testing.T) {
	set := blobs(60, 4)
	set.Labels.Names = []string{"<a & \"b\">\n", "кот", "قطة", "猫🐈"}
	set.Columns, set.LabelName = []string{"α", "β", "γ", "δ", "ε"}, "вид"
	for name, x := range layouts(set.X) {
		for _, scaling := range []dataset.Scaling{dataset.None, dataset.Unit, dataset.Standard, dataset.MaxAbs} {
			t.Run(name+" "+scaling.String(), func(t *testing.T) {
				set.X = x
				model, _ := fit(t, set, svm.Options{Kernel: svm.Poly, Coef0: 0.1, C: 3, Scaling: scaling})
				path := filepath.Join(t.TempDir(), "model")
				require.NoError(t, model.Save(path))
				loaded, err := svm.Load(path)
				require.NoError(t, err)
				require.Equal(t, set.Labels.Names, loaded.Classes())
				require.Equal(t, set.Schema(), loaded.Schema())
				require.Equal(t, model.Options(), loaded.Options())
				require.Equal(t, model.SupportIndices(), loaded.SupportIndices())
				require.Equal(t, decide(t, model, x).Values, decide(t, loaded, x).Values)
				require.Equal(t, marshal(t, model), marshal(t, loaded))
			})
		}
	}
}

func TestTruncatedFilesAreRefused(t *testing.T) {
	data := smallFile(t, "bytes")
	for size := range data {
		_, err := read(data[:size])
		require.ErrorContains(t, err, "truncated", "%d bytes", size)
	}
}

func TestAnAlteredByteIsRefusedOrChangesNothing(t *testing.T) {
	data := smallFile(t, "sparse")
	for at := range data {
		for _, flip := range []byte{0x01, 0xff} {
			altered := slices.Clone(data)
			altered[at] ^= flip
			if model, err := read(altered); err == nil {
				require.Equal(t, data, marshal(t, model), "byte %d", at)
			}
		}
	}
	data[bytes.Index(data, []byte("NUMPY"))] = 'n'
	_, err := read(data)
	require.ErrorContains(t, err, "vector_starts.npy: zip: checksum error")
}

func TestInconsistentFilesAreRefused(t *testing.T) {
	header := func(from, to string) func(members) {
		return func(m members) { m["model.json"] = bytes.Replace(m["model.json"], []byte(from), []byte(to), 1) }
	}
	last := func(name string, value any) func(members) {
		return func(m members) {
			_, err := binary.Encode(m[name][len(m[name])-binary.Size(value):], binary.LittleEndian, value)
			require.NoError(t, err)
		}
	}
	for _, c := range []struct {
		layout string
		edit   func(members)
		want   string
	}{
		{"bytes", header(`"version":1`, `"version":3,"C":{}`), "version 3, newer"},
		{"bytes", header(`svmgpu-model`, `other`), "not a svmgpu model"},
		{"bytes", header(`c-svc`, `other`), "unknown type"},
		{"bytes", header(`rbf`, `other`), "unknown kernel"},
		{"bytes", header(`rbf`, `poly`), "parameter is missing"},
		{"bytes", header(`"gamma":2`, `"gamma":-2`), "gamma must be positive"},
		{"bytes", header(`,"2"]`, `]`), "intercepts.npy"},
		{"bytes", header(`,"2"]`, `,"1.0"]`), "different classes"},
		{"bytes", header(`"none"`, `"unit","divisor":[1]`), "scaler"},
		{"bytes", header(`"columns":5`, `"columns":2000000000`), "columns for 5 features"},
		{"bytes", header(`"rows":9`, `"rows":4000000000000000000`), "not an array of shape"},
		{"bytes", header(`"rows":9`, `"rows":0`), "cannot have the layout"},
		{"bytes", header(`"bytes"`, `"other"`), "cannot have the layout"},
		{"sparse", header(`"rows":9`, `"rows":-1`), "vector_starts.npy"},
		{"bytes", func(m members) { delete(m, "intercepts.npy") }, "intercepts.npy: missing"},
		{"bytes", func(m members) { m["intercepts.npy"][22] = 'i' }, "wrong type or shape"},
		{"bytes", last("pair_vectors.npy", int32(9)), "out of range"},
		{"bytes", last("pair_vectors.npy", int32(-1)), "out of range"},
		{"bytes", last("pair_starts.npy", int64(1<<60)), "out of range"},
		{"bytes", last("pair_starts.npy", int64(1)), "out of order"},
		{"bytes", last("support_indices.npy", int32(-1)), "negative"},
		{"bytes", last("pair_coefficients.npy", math.NaN()), "not finite"},
		{"bytes", last("intercepts.npy", math.Inf(1)), "not finite"},
		{"float64", last("vectors.npy", math.NaN()), "in the support vectors"},
		{"sparse", last("vector_columns.npy", int32(5)), "in the support vectors"},
	} {
		m := unzip(t, smallFile(t, c.layout))
		c.edit(m)
		_, err := read(m.zip(t, zip.Store))
		require.ErrorContains(t, err, c.want)
	}
	_, err := read(unzip(t, smallFile(t, "bytes")).zip(t, zip.Deflate))
	require.ErrorContains(t, err, "compressed")
}

func TestFailedSaveKeepsTheOldFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "model")
	require.NoError(t, os.WriteFile(path, []byte("old"), 0o600))
	require.ErrorContains(t, new(svm.Model).Save(path), "cannot save")
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Equal(t, "old", string(content))
}

func TestSaveFollowsALink(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.Symlink("target", "link"); err != nil {
		t.Skip(err)
	}
	model, _ := fit(t, blobs(9, 3), svm.Options{})
	require.NoError(t, model.Save("link"))
	saved, err := os.ReadFile("target")
	require.NoError(t, err)
	require.Equal(t, marshal(t, model), saved)
}

// FuzzRead replaces one member, so that the checksums let it through.
func FuzzRead(f *testing.F) {
	valid := unzip(f, smallFile(f, "sparse"))
	for name, content := range valid {
		f.Add(name, content)
		for _, mutant := range mutate.Mutants(string(content), 60) {
			f.Add(name, []byte(mutant))
		}
	}
	x := blobs(4, 2).X
	f.Fuzz(func(t *testing.T, name string, content []byte) {
		if valid[name] == nil {
			return
		}
		m := maps.Clone(valid)
		m[name] = content
		model, err := read(m.zip(t, zip.Store))
		if err != nil {
			return
		}
		if p, err := model.Predict(t.Context(), x); err == nil {
			require.Contains(t, model.Classes(), p.Label(3))
		}
	})
}
