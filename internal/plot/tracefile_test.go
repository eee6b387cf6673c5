package plot

import (
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/svmgpu/svmgpu/internal/mutate"
)

// FuzzReadTrace demands that any trace which is read can be drawn.
func FuzzReadTrace(f *testing.F) {
	for _, rows := range mutate.Mutants("0,0.0,0,2,0,0,0,0\n1,0.5,-3,0.01,4,0.1,1,1e-9\n", 100) {
		f.Add(rows)
	}
	f.Fuzz(func(t *testing.T, rows string) {
		points, err := ReadTrace(strings.NewReader(strings.Join(traceColumns, ",") + "\n" + rows))
		if err == nil && len(points) > 0 {
			require.NoError(t, (&Traces{Series: []Series{{Points: points}}}).Write(io.Discard, SVG))
		}
	})
}
