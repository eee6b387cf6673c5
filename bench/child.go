package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"strings"
)

// wrongCall is the exit status with which svmgpu and peer.py decline a job.
const wrongCall = 2

// childError is a program's failure, in the last line of its own words.
type childError struct {
	refused bool
	message string
}

func (e *childError) Error() string { return e.message }

// runChild runs a program to its end, decodes its output as JSON into result
// unless that is nil, and returns its peak memory in bytes, or 0 if unknown.
func runChild(ctx context.Context, result any, program string, args ...string) (peak int64, err error) {
	var stdout, stderr bytes.Buffer
	command := exec.CommandContext(ctx, program, args...)
	command.Stdout, command.Stderr = &stdout, &stderr
	err = command.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		words := strings.TrimSpace(stderr.String())
		failure := &childError{refused: exit.ExitCode() == wrongCall, message: words[strings.LastIndexByte(words, '\n')+1:]}
		// A Go program that panics exits with the status of a wrong call.
		if _, crash, found := strings.Cut("\n"+words, "\npanic: "); found || strings.Contains(words, "\ngoroutine ") {
			crash, _, _ = strings.Cut(crash, "\n")
			failure = &childError{message: strings.TrimSpace("crashed " + crash)}
		} else if words == "" || !exit.Exited() {
			failure.message = exit.Error()
		}
		return 0, failure
	}
	if err != nil {
		return 0, err
	}
	if result != nil {
		if err := json.Unmarshal(stdout.Bytes(), result); err != nil {
			return 0, fmt.Errorf("%s did not print the JSON expected: %w", program, err)
		}
	}
	return peakMemory(command.ProcessState), nil
}
