//go:build !windows

package replace

import "github.com/google/renameio/v2"

func write(path string, data []byte) error { return renameio.WriteFile(path, data, 0o666) }
