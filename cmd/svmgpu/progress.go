package main

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/svmgpu/svmgpu/svm"
)

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// progressBar draws a fit's progress. A failure to draw does not stop the fit.
type progressBar struct {
	bar    *progressbar.ProgressBar
	advice string // shown after the figures
}

const progressSteps = 1000

func newProgressBar(w io.Writer, visible bool) progressBar {
	return progressBar{bar: progressbar.NewOptions(progressSteps,
		progressbar.OptionSetWriter(w),
		progressbar.OptionSetVisibility(visible),
		progressbar.OptionSetWidth(16),
		progressbar.OptionSetPredictTime(false),
		progressbar.OptionSetElapsedTime(true),
		progressbar.OptionShowDescriptionAtLineEnd(),
		progressbar.OptionThrottle(100*time.Millisecond),
		progressbar.OptionClearOnFinish(),
	)}
}

func (b progressBar) update(p svm.Progress) {
	b.bar.Describe(fmt.Sprintf("gap %.2g, %d of %d solved%s", p.Gap, p.Solved, p.Problems, b.advice))
	// A full bar is never drawn again, so only erase may fill it.
	_ = b.bar.Set(min(int(p.Fraction*progressSteps), progressSteps-1))
}

func (b progressBar) erase() { _ = b.bar.Finish() }

// patience is how long a fit on unscaled features runs in silence.
const patience = 10 * time.Second

// adviseWhenSlow stands in for the bar's advice where there is no bar. It writes one
// line, at the first progress after the given time.
func adviseWhenSlow(w io.Writer, after time.Time) func(svm.Progress) {
	advised := false
	return func(p svm.Progress) {
		if !advised && time.Now().After(after) {
			advised = true
			notef(w, "still at a gap of %.2g: unscaled features can take very long, so try --scale standard, or set --max-time", p.Gap)
		}
	}
}
