package main

// #include <stdint.h>
// #include <stdlib.h>
import "C"

import (
	"sync"
	"time"
	"unsafe"
)

// held is a job that C knows by number, with the last status that C was given.
type held struct {
	*job
	status *C.char
}

var jobs sync.Map // of *held, by number

//export svmgpu_start
func svmgpu_start(number C.int64_t, operation, request *C.char) {
	jobs.Store(number, &held{job: start(operations[C.GoString(operation)], []byte(C.GoString(request)))})
}

//export svmgpu_wait
func svmgpu_wait(number, milliseconds C.int64_t) *C.char {
	found, ok := jobs.Load(number)
	if !ok {
		return nil
	}
	h := found.(*held)
	C.free(unsafe.Pointer(h.status))
	h.status = C.CString(string(h.wait(time.Duration(milliseconds) * time.Millisecond)))
	return h.status
}

//export svmgpu_release
func svmgpu_release(number C.int64_t) {
	if found, ok := jobs.LoadAndDelete(number); ok {
		h := found.(*held)
		C.free(unsafe.Pointer(h.status))
		h.release()
	}
}
