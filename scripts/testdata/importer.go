// Command importer opens a GPU from outside the module, for test-import.sh.
package main

import (
	"fmt"

	"github.com/svmgpu/svmgpu/gpu"
)

func main() {
	backend, err := gpu.Open(gpu.Options{})
	if err != nil {
		fmt.Println(err)
		return
	}
	defer backend.Close()
	fmt.Println(backend.Device())
}
