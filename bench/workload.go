package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
)

// flags are svmgpu's, without their dashes.
type flags map[string]string

// with returns a copy in which more is added or takes over.
func (f flags) with(more flags) flags {
	merged := flags{}
	maps.Copy(merged, f)
	maps.Copy(merged, more)
	return merged
}

func (f flags) args() []string {
	var args []string
	for _, name := range slices.Sorted(maps.Keys(f)) {
		args = append(args, "--"+name+"="+f[name])
	}
	return args
}

func (f *flags) UnmarshalJSON(data []byte) error {
	var values map[string]any
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := decoder.Decode(&values); err != nil {
		return err
	}
	*f = flags{}
	for name, value := range values {
		(*f)[name] = fmt.Sprint(value)
	}
	return nil
}

// workload is one training job. In JSON it is one object, whose other keys are the flags.
type workload struct {
	Name string `json:"name"`
	// Like names the workload that this one varies, and is timed against.
	Like    string `json:"like"`
	Command string `json:"command"` // fit or tune
	Train   string `json:"train"`
	Test    string `json:"test"`
	// On has more flags for single engines, which must not change the answer.
	On     map[string]flags `json:"on"`
	Expect *answer          `json:"expect"`
	flags  flags
}

func (w *workload) UnmarshalJSON(data []byte) error {
	type fields workload
	if err := cmp.Or(json.Unmarshal(data, (*fields)(w)), json.Unmarshal(data, &w.flags)); err != nil {
		return err
	}
	for _, key := range []string{"name", "like", "command", "train", "test", "on", "expect"} {
		delete(w.flags, key)
	}
	if w.Name == "" || w.Like == "" && (w.Train == "" || w.Test == "") {
		return errors.New("every workload needs a name, and a train and a test file or a workload that it is like")
	}
	if !slices.Contains([]string{"", "fit", "tune"}, w.Command) {
		return fmt.Errorf("%s: the command is fit or tune, not %q", w.Name, w.Command)
	}
	return nil
}

// inherit fills in from base what w leaves out, but for the answer.
func (w *workload) inherit(base workload) {
	w.Command, w.Train, w.Test = cmp.Or(w.Command, base.Command), cmp.Or(w.Train, base.Train), cmp.Or(w.Test, base.Test)
	w.flags = base.flags.with(w.flags)
}

func (w workload) sameJob(other workload) bool {
	return w.Command == other.Command && w.Train == other.Train && w.Test == other.Test && maps.Equal(w.flags, other.flags)
}
