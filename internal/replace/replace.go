// Package replace writes files so that a failure leaves the old one whole.
package replace

// File writes data beside path, and then renames it to path. A replaced file keeps
// its permissions.
func File(path string, data []byte) error { return write(path, data) }
