#ifndef SVMGPU_DRIVER_FORWARD_H_
#define SVMGPU_DRIVER_FORWARD_H_

#include <cuda.h>

// Loads the driver and points every function in calls.h at it. Returns NULL, or the dynamic
// loader's message, which is valid until this thread next calls the loader.
const char* svmgpu_load_driver(void);

// The loaded driver's own cuInit.
CUresult svmgpu_init_driver(void);

#endif  // SVMGPU_DRIVER_FORWARD_H_
