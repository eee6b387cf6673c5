package main

import (
	"github.com/svmgpu/svmgpu/backend"
	"github.com/svmgpu/svmgpu/diag"
)

type devicesRequest struct{}

type processor struct {
	Backend backend.Kind `json:"backend"`
	Name    string       `json:"name"`
	// Faults tell why the device cannot be used, or which of its self-checks failed.
	Faults []string `json:"faults"`
}

type deviceList struct {
	Devices []processor `json:"devices"`
	// Notes tell why no GPU is listed.
	Notes []string `json:"notes"`
}

func (*devicesRequest) run(j *job) (any, error) {
	found, noGPU := backend.List(j.ctx)
	list := deviceList{Notes: spellErrors(noGPU)}
	for _, d := range found {
		faults := []error{d.Err}
		for _, check := range d.Checks {
			faults = append(faults, check.Err)
		}
		list.Devices = append(list.Devices, processor{d.Kind, d.Name, spellErrors(faults...)})
	}
	return list, j.ctx.Err()
}

// spellErrors returns the messages of the errors that are not nil.
func spellErrors(errs ...error) []string {
	texts := []string{}
	for _, err := range errs {
		if err != nil {
			texts = append(texts, diag.Spell(err, asParameter))
		}
	}
	return texts
}
