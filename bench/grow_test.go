package main

import (
	"bytes"
	"path/filepath"
	"testing"

	"github.com/svmgpu/svmgpu/dataset"
)

func TestGrowAddsDistinctShifts(t *testing.T) {
	// Image i is one dot of brightness i+1, in the middle.
	const side = 2*reach + 1
	dot := func(i int) []byte {
		image := make([]byte, side*side)
		image[len(image)/2] = byte(i + 1)
		return image
	}
	dir := t.TempDir()
	check(t, writeIDX(filepath.Join(dir, "images-idx3"), []int{2, side, side}, dot))
	check(t, writeIDX(filepath.Join(dir, "labels-idx1"), []int{2}, func(i int) []byte { return []byte{byte(7 - i)} }))
	grow := func(rows string) error {
		_, err := bench(t, "grow", "--data", dir, "--from", "images-idx3", "--output", dir, "--rows", rows)
		return err
	}
	if grow("51") == nil {
		t.Error("grew 2 images to 51 rows with 25 shifts")
	}
	check(t, grow("49"))

	set, err := dataset.Read(t.Context(), filepath.Join(dir, "grown-49-images-idx3-ubyte"), dataset.ReadOptions{})
	check(t, err)
	grown, distinct := set.X.(*dataset.Bytes), map[string]bool{}
	for i := range grown.Rows {
		image := grown.Data[i*grown.Cols:][:grown.Cols]
		distinct[string(image)] = true
		label := set.Labels.Names[set.Labels.Codes[i]]
		if bytes.Count(image, []byte{byte(i%2 + 1)}) != 1 || label != []string{"7", "6"}[i%2] || i < 2 && !bytes.Equal(image, dot(i)) {
			t.Errorf("row %d is %v, labelled %s", i, image, label)
		}
	}
	if len(distinct) != 49 {
		t.Errorf("%d distinct images, want 49", len(distinct))
	}
}
