package main

import (
	"cmp"
	"slices"
)

// measurement is what svmgpu fit or tune prints, and peer.py a part of. A zero or
// nil field was not measured.
type measurement struct {
	Device     string `json:"device,omitempty"`
	Arithmetic string `json:"arithmetic,omitempty"`
	Rows       int    `json:"rows"`
	Features   int    `json:"features"`
	TestRows   int    `json:"test_rows"`

	times

	Accuracy       *float64 `json:"test_accuracy,omitempty"`
	MSE            *float64 `json:"test_mse,omitempty"`
	Inliers        *float64 `json:"test_inliers,omitempty"`
	LogLoss        *float64 `json:"test_log_loss,omitempty"`
	Points         []point  `json:"points,omitempty"`
	SupportVectors int      `json:"support_vectors"`
	Objective      *float64 `json:"objective,omitempty"`
	Gap            *float64 `json:"gap,omitempty"`

	Rounds       int64 `json:"rounds,omitempty"`
	Steps        int64 `json:"steps,omitempty"`
	KernelValues int64 `json:"kernel_values,omitempty"`
	Launches     int64 `json:"launches,omitempty"`
	BytesUp      int64 `json:"bytes_up,omitempty"`
	BytesDown    int64 `json:"bytes_down,omitempty"`
	DeviceBytes  int64 `json:"device_bytes,omitempty"`
	PeakBytes    int64 `json:"peak_bytes,omitempty"`

	// predictions are of the test rows.
	predictions []float64
}

// times holds every duration, so that an emulated device's can be dropped at once.
type times struct {
	LoadSeconds        float64 `json:"load_seconds,omitempty"`
	DeviceStartSeconds float64 `json:"device_start_seconds,omitempty"`
	FitSeconds         float64 `json:"fit_seconds,omitempty"`
	TuneSeconds        float64 `json:"tune_seconds,omitempty"`
	PredictSeconds     float64 `json:"predict_seconds,omitempty"`
	Stages             []stage `json:"stages,omitempty"`
}

// trainSeconds is a search's time where there was one, and otherwise the fit's.
func (t times) trainSeconds() float64 { return cmp.Or(t.TuneSeconds, t.FitSeconds) }

type stage struct {
	Name    string  `json:"name"`
	Seconds float64 `json:"seconds"`
}

// kernelGFLOPS counts a multiplication and an addition for each feature of each
// kernel value, whatever the arithmetic, over the whole fit.
func (m *measurement) kernelGFLOPS() float64 {
	return ratio(2*float64(m.Features)*float64(m.KernelValues)/1e9, m.FitSeconds)
}

// ratio is a/b, or 0 where b was not measured.
func ratio(a, b float64) float64 {
	if b == 0 {
		return 0
	}
	return a / b
}

// typical returns the run in the middle by training time, with the median times of all
// the runs and their highest peak of memory.
func typical(runs []*measurement) *measurement {
	slices.SortFunc(runs, func(a, b *measurement) int { return cmp.Compare(a.trainSeconds(), b.trainSeconds()) })
	m := *runs[len(runs)/2]
	var fits, searches, predictions []float64
	for _, run := range runs {
		fits, predictions = append(fits, run.FitSeconds), append(predictions, run.PredictSeconds)
		searches = append(searches, run.TuneSeconds)
		m.PeakBytes = max(m.PeakBytes, run.PeakBytes)
	}
	m.FitSeconds, m.TuneSeconds, m.PredictSeconds = median(fits), median(searches), median(predictions)
	return &m
}

func median(values []float64) float64 {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}
