package memory

import "github.com/svmgpu/svmgpu/internal/view"

// Make is make([]T, n) for a slice of numbers that is about to be filled. A large
// one asks for huge pages: faulting in small ones takes longer than filling them.
func Make[T any](n int) []T {
	s := make([]T, n)
	preferHugePages(view.As[byte](s))
	return s
}
