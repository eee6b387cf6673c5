package dataset

import (
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"
)

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func writeFile(t testing.TB, path, content string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// readString reads content as the file "data".
func readString(t testing.TB, content string, o ReadOptions) (*Set, error) {
	t.Helper()
	return Read(t.Context(), writeFile(t, filepath.Join(t.TempDir(), "data"), content), o)
}

// trainedOn returns the options for reading data for a model trained on content.
func trainedOn(t testing.TB, content string, o ReadOptions) ReadOptions {
	t.Helper()
	return ReadOptions{Like: new(must(readString(t, content, o))(t).Schema())}
}

// entries spells a matrix out, zeros included.
func entries(m Matrix) [][]float64 {
	rows, cols := m.Dims()
	out, buf := make([][]float64, rows), m.NewBuffer()
	for i := range out {
		out[i] = make([]float64, cols)
		row := m.Row(i, buf)
		for k, v := range row.Value {
			out[i][row.Column(k)] = v
		}
	}
	return out
}

// spelled returns the rows' labels, joined by "|".
func spelled(l Labels) string {
	var labels []string
	for _, code := range l.Codes {
		labels = append(labels, l.Names[code])
	}
	return strings.Join(labels, "|")
}

func wantEqual[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

func wantSet(t testing.TB, set *Set, rows [][]float64, labels string) {
	t.Helper()
	wantEqual(t, "Validate", set.X.Validate(), nil)
	wantEqual(t, "rows", entries(set.X), rows)
	wantEqual(t, "labels", spelled(set.Labels), labels)
}

// wantError demands a one-line error with each of the phrases.
func wantError(t testing.TB, err error, phrases ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want one with %q", phrases)
	}
	for _, phrase := range phrases {
		if !strings.Contains(err.Error(), phrase) || strings.Contains(err.Error(), "\n") {
			t.Errorf("error %q, want one line with %q", err, phrase)
		}
	}
}

// wantCheapRefusals demands, for each content, an error with its phrase, and that
// all of them together allocate little.
func wantCheapRefusals(t testing.TB, contents map[string]string) {
	t.Helper()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for phrase, content := range contents {
		_, err := readString(t, content, ReadOptions{Memory: 1 << 30})
		wantError(t, err, phrase)
	}
	runtime.ReadMemStats(&after)
	if spent := after.TotalAlloc - before.TotalAlloc; spent > 8<<20 {
		t.Errorf("allocated %d bytes", spent)
	}
}
