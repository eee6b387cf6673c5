package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// files maps names to contents.
type files map[string]string

// inFolder moves the test to a new folder that holds the files. In their contents
// "; " is a line break.
func inFolder(t *testing.T, contents files) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range contents {
		require.NoError(t, os.WriteFile(name, []byte(strings.ReplaceAll(content, "; ", "\n")), 0o600))
	}
}

func contentOf(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(name)
	require.NoError(t, err)
	return string(content)
}

type result struct {
	status         int
	stdout, stderr string
}

// svmgpu runs a command line, whose arguments have no spaces.
func svmgpu(t *testing.T, line string) result {
	t.Helper()
	var stdout, stderr strings.Builder
	status := run(t.Context(), strings.Fields("svmgpu "+line), &stdout, &stderr)
	return result{status, stdout.String(), stderr.String()}
}

func succeeds(t *testing.T, line string) result {
	t.Helper()
	r := svmgpu(t, line)
	require.Equal(t, statusOK, r.status, "%s: %s", line, r.stderr)
	return r
}

// failed checks that a command wrote nothing but one line, which matches cause.
func (r result) failed(t *testing.T, status int, cause string) {
	t.Helper()
	require.Regexp(t, "^svmgpu: .*("+cause+").*\n$", r.stderr)
	require.Equal(t, status, r.status, r.stderr)
	require.Empty(t, r.stdout)
}

// object returns what a command writes with --json.
func object(t *testing.T, line string) map[string]any {
	t.Helper()
	return succeeds(t, line+" --json").object(t)
}

func (r result) object(t *testing.T) (fields map[string]any) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(r.stdout), &fields))
	return fields
}

// pets is a table of three classes that lie well apart.
const pets = "weight,height,kind; 4,25,cat; 5,23,cat; 3,24,cat; 30,60,dog; 25,55,dog; 33,58,dog; 1,5,rat; 0.5,6,rat; 0.7,4,rat"

// clouds returns LIBSVM text of overlapping classes, with features near offset.
func clouds(rows, classes int, offset float64) string {
	random := rand.New(rand.NewPCG(uint64(rows), 1))
	var text strings.Builder
	for row := range rows {
		fmt.Fprint(&text, row%classes)
		for feature := range 4 {
			fmt.Fprintf(&text, " %d:%.3f", feature+1, offset+float64(2*(row%classes>>feature&1))+random.NormFloat64())
		}
		text.WriteString("\n")
	}
	return text.String()
}
