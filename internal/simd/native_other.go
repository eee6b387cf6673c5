//go:build !amd64 || purego

package simd

func native() []*ISA { return nil }
