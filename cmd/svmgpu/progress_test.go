package main

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/svmgpu/svmgpu/svm"
)

func TestASlowFitAdvisesOnce(t *testing.T) {
	var log strings.Builder
	adviseWhenSlow(&log, time.Now().Add(time.Hour))(svm.Progress{})
	require.Empty(t, log.String())

	update := adviseWhenSlow(&log, time.Time{})
	update(svm.Progress{})
	update(svm.Progress{})
	require.Equal(t, 1, strings.Count(log.String(), "--scale"))
}
