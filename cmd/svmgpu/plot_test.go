package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestPlotKeepsNamesAsText(t *testing.T) {
	inFolder(t, files{"train": "<b>x,y\x1b[2J,kind; 0,0,<script>; 1,2,a&b; 2,0,$c$", "wide": clouds(8, 2, 0)})
	succeeds(t, "fit train --model m")
	succeeds(t, "plot train --model m --output p.svg")
	svg := contentOf(t, "p.svg")
	for _, text := range []string{"&lt;b&gt;x", "&lt;script&gt;", "a&amp;b", "$c$", "support vector"} {
		require.Contains(t, svg, ">"+text+"<")
	}
	require.NotContains(t, svg+succeeds(t, "inspect m").stdout, "\x1b")

	succeeds(t, "fit wide --model m")
	svmgpu(t, "plot wide --model m --output p.svg").failed(t, statusFailed, "two features, and this one has 4")
	require.Equal(t, svg, contentOf(t, "p.svg"))
}

func TestTracesAreRecordedAndDrawnTogether(t *testing.T) {
	inFolder(t, files{"train": clouds(60, 2, 0)})
	require.Equal(t, "qp", object(t, "fit train --solver qp --trace interior.csv")["solver"])
	r := succeeds(t, "fit train --solver pgd --epochs 2 --trace recipe.csv --model m --json")
	require.Equal(t, false, r.object(t)["converged"])
	require.NotContains(t, r.stderr, "--max-time")
	require.FileExists(t, "m")
	require.Equal(t, 4, strings.Count(contentOf(t, "recipe.csv"), "\n"))

	succeeds(t, "plot interior.csv recipe.csv --by-iteration --output p.svg")
	require.Regexp(t, `(?s)>interior<.*>recipe<.*>iteration<`, contentOf(t, "p.svg"))
	svmgpu(t, "plot train --output p.svg").failed(t, statusFailed, "not a trace.*--model")
}
