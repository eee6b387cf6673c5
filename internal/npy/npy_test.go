package npy

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"testing"
)

func file(descr, fortran, shape, values string) string {
	text := fmt.Sprintf("{'descr': %s, 'fortran_order': %s, 'shape': (%s), }\n", descr, fortran, shape)
	return Magic + "\x01\x00" + string([]byte{byte(len(text)), 0}) + text + values
}

func open(content string) (Header, []byte, error) {
	r := strings.NewReader(content)
	h, err := ReadHeader(r)
	raw := make([]byte, r.Len())
	_, _ = io.ReadFull(r, raw) // cannot fail
	return h, raw, err
}

func TestNumbers(t *testing.T) {
	for content, want := range map[string][]float64{
		file("'|b1'", "False", "2,", "\x01\x00"):                             {1, 0},
		file("'|i1'", "False", "1L,", "\xff"):                                {-1},
		file("'>i2'", "False", "2,", "\xff\xfe\x01\x00"):                     {-2, 256},
		file("'<u4'", "False", "1,", "\xff\xff\xff\xff"):                     {1<<32 - 1},
		file("'>f4'", "False", "1,", "\x3f\xc0\x00\x00"):                     {1.5},
		file("'<f2'", "False", "3,", "\x00\xbe\x01\x00\x00\x7c"):             {-1.5, 0x1p-24, math.Inf(1)},
		file("'|u1'", "True", "2, 3", "\x01\x04\x02\x05\x03\x06"):            {1, 2, 3, 4, 5, 6},
		file("'|u1'", "True", "2, 2, 2", "\x00\x04\x02\x06\x01\x05\x03\x07"): {0, 1, 2, 3, 4, 5, 6, 7},
	} {
		h, raw, err := open(content)
		if got := Numbers[float64](h, raw); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q = %v, %v; want %v", content, got, err, want)
		}
	}
}

func TestStrings(t *testing.T) {
	for _, content := range []string{
		file("'<U1'", "False", "2,", "\xe9\x00\x00\x00a\x00\x00\x00"),
		file("'|S2'", "False", "2,", "éa\x00"),
	} {
		h, raw, err := open(content)
		if got := Strings(h, raw); err != nil || !slices.Equal(got, []string{"é", "a"}) {
			t.Errorf("%q = %q, %v", content, got, err)
		}
	}
}

var badHeaders = map[string]string{
	file("'|O'", "False", "1,", ""):                     "astype",
	file("'<f3'", "False", "1,", ""):                    "astype",
	file("[('a', '<f8')]", "False", "1,", ""):           "astype",
	file("'<f8'", "False", "-1,", ""):                   "damaged",
	file("'<f8'", "False", "99999999999999999999,", ""): "damaged",
	Magic + "\x02\x00\xff\xff\xff\xff":                  "damaged",
	Magic + "\x09\x00":                                  "version",
	Magic + "\x01\x00\x10\x00{":                         "ends inside",
}

func TestBadHeaders(t *testing.T) {
	for content, phrase := range badHeaders {
		if _, _, err := open(content); err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("%q: error %v, want one with %q", content, err, phrase)
		}
	}
}

func TestReadTakesOnlyWhatWriteWrote(t *testing.T) {
	var stored bytes.Buffer
	want := []int32{1, -2, 3, 4, 5, 6}
	if err := Write(&stored, want, []int{2, 3}); err != nil || stored.Len() != 128+4*len(want) {
		t.Fatalf("wrote %d bytes, %v", stored.Len(), err)
	}
	read := func(shape ...int) ([]int32, error) {
		return Read[int32](bytes.NewReader(stored.Bytes()), int64(stored.Len()), shape)
	}
	if got, err := read(2, 3); err != nil || !slices.Equal(got, want) {
		t.Errorf("Read = %v, %v", got, err)
	}
	for _, shape := range [][]int{{3, 2}, {-2, -3}, {1 << 30, 1 << 30}} {
		if _, err := read(shape...); err == nil {
			t.Errorf("no error for the shape %v", shape)
		}
	}
}

// FuzzDecode demands that an array of the right size yields all its values.
func FuzzDecode(f *testing.F) {
	f.Add(file("'>i2'", "True", "2, 1, 2", "abcdefgh"))
	f.Add(file("'<U1'", "False", "1,", "abcd"))
	for content := range badHeaders {
		f.Add(content)
	}
	f.Fuzz(func(t *testing.T, content string) {
		h, raw, err := open(content)
		if err != nil || h.Size() != float64(len(raw)) {
			return
		}
		var count int
		if h.Type.IsText() {
			count = len(Strings(h, raw))
		} else {
			count = len(Numbers[float32](h, raw))
		}
		if float64(count) != h.Count() {
			t.Errorf("%d values for %+v", count, h)
		}
	})
}
