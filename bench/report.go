package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"runtime"

	"github.com/natefinch/atomic"
)

// report is a whole run, and the content of the --json file.
type report struct {
	Notes   []string `json:"notes"`
	Results []result `json:"results"`
}

func newReport() *report {
	return &report{Notes: []string{fmt.Sprintf("host: %s/%s, %d cores", runtime.GOOS, runtime.GOARCH, runtime.GOMAXPROCS(0))}}
}

type status string

const (
	measured status = "ok"
	wrong    status = "MISMATCH" // measured, but not the expected answer
	refused  status = "refused"  // the engine does not offer such a job
	failed   status = "FAILED"
)

// result is one workload on one engine.
type result struct {
	Workload  string       `json:"workload"`
	Like      string       `json:"like,omitempty"`
	Engine    string       `json:"engine"`
	Peer      bool         `json:"peer"`
	Status    status       `json:"status"`
	Detail    string       `json:"detail,omitempty"`
	Measured  *measurement `json:"measured,omitempty"`
	Agreement *agreement   `json:"agreement,omitempty"`
}

func (r result) String() string {
	if r.Status != measured {
		return fmt.Sprintf("%s, %s: %s: %s", r.Workload, r.Engine, r.Status, r.Detail)
	}
	return fmt.Sprintf("%s, %s: fit %s s, %s", r.Workload, r.Engine, figure(r.Measured.trainSeconds()), score(r.Measured))
}

// save replaces the file whole, so that a killed run leaves what it had finished.
func (r *report) save(path string) error {
	if path == "" {
		return nil
	}
	data, err := json.MarshalIndent(r, "", "  ")
	if err != nil {
		return err
	}
	return atomic.WriteFile(path, bytes.NewReader(append(data, '\n')))
}

// verdict is an error if a backend failed or gave a wrong answer.
func (r *report) verdict() error {
	faults := 0
	for _, result := range r.Results {
		if !result.Peer && (result.Status == wrong || result.Status == failed) {
			faults++
		}
	}
	if faults > 0 {
		return fmt.Errorf("%d of svmgpu's results failed or differ from the expected answer", faults)
	}
	return nil
}

// costOf is a result's time over that of the workload that it is like, on the same
// engine. Zero is unknown.
func (r *report) costOf(of result) float64 {
	for _, base := range r.Results {
		if base.Workload == of.Like && base.Engine == of.Engine && base.Measured != nil {
			return ratio(of.Measured.trainSeconds(), base.Measured.trainSeconds())
		}
	}
	return 0
}

// speed is an engine's times, and how many times faster those are than the fastest
// peer's. Zero is unknown.
type speed struct{ fit, fitRatio, predict, predictRatio float64 }

func (r *report) speedOf(of result) speed {
	var fit, predict float64
	least := func(best, seconds float64) float64 {
		if best == 0 {
			return seconds
		}
		return min(best, seconds)
	}
	for _, peer := range r.Results {
		if peer.Peer && peer.Workload == of.Workload && peer.Status == measured {
			fit, predict = least(fit, peer.Measured.trainSeconds()), least(predict, peer.Measured.PredictSeconds)
		}
	}
	m := of.Measured
	return speed{m.trainSeconds(), ratio(fit, m.trainSeconds()), m.PredictSeconds, ratio(predict, m.PredictSeconds)}
}
