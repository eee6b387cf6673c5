package replace

import (
	"bytes"

	"github.com/natefinch/atomic"
)

func write(path string, data []byte) error { return atomic.WriteFile(path, bytes.NewReader(data)) }
