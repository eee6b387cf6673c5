package main

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/svmgpu/svmgpu/svm"
)

// The operations themselves are tested from Python, against scikit-learn.

type fakeRequest struct {
	do func(*job) (any, error)
}

func (r *fakeRequest) run(j *job) (any, error) { return r.do(j) }

func startFake(do func(*job) (any, error)) *job {
	return start(func() request { return &fakeRequest{do} }, []byte("{}"))
}

func TestReleaseCancelsAndWaits(t *testing.T) {
	reported, ended := make(chan struct{}), false
	j := startFake(func(j *job) (any, error) {
		j.report(svm.Progress{Problems: 3})
		close(reported)
		<-j.ctx.Done()
		ended = true
		return nil, j.ctx.Err()
	})
	<-reported
	require.Contains(t, string(j.wait(0)), `"done":false,"progress":{"Problems":3`)
	j.release()
	require.True(t, ended)
}

func TestPanicBecomesAFault(t *testing.T) {
	j := startFake(func(*job) (any, error) { panic("out of order") })
	defer j.release()
	require.Contains(t, string(j.wait(time.Minute)), `"kind":"fault","message":"internal error in svmgpu: out of order`)
}

type briefFake struct{ fakeRequest }

func (*briefFake) brief() bool { return true }

func TestBriefRequestThatRunsLongStartsAgain(t *testing.T) {
	j := start(func() request {
		return &briefFake{fakeRequest{func(j *job) (any, error) {
			if _, limited := j.ctx.Deadline(); !limited {
				return "again", nil
			}
			<-j.ctx.Done()
			return nil, j.ctx.Err()
		}}}
	}, []byte("{}"))
	defer j.release()
	require.JSONEq(t, `{"done":true,"result":"again"}`, string(j.wait(time.Minute)))
}
