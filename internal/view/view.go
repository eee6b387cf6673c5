// Package view reinterprets the memory of slices of plain numbers.
package view

import "unsafe"

// Size returns the bytes in a T.
func Size[T any]() int {
	var zero T
	return int(unsafe.Sizeof(zero))
}

// As returns s's memory as a slice of To. It must be aligned for To, and neither
// type may hold pointers.
func As[To, From any](s []From) []To {
	if len(s)*Size[From]() < Size[To]() {
		return nil
	}
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*Size[From]()/Size[To]())
}
