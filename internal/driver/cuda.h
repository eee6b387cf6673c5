// Stands before NVIDIA's cuda.h on the include path so that gorgonia.org/cu, which is written for
// CUDA 12, builds against CUDA 13 too. Drivers still export the older entry points, so a program
// calls the same ones whichever headers built it.
#ifndef SVMGPU_DRIVER_CUDA_H_
#define SVMGPU_DRIVER_CUDA_H_

#include_next <cuda.h>

#if CUDA_VERSION >= 13000

#undef cuCtxCreate
#undef cuEventElapsedTime
#undef cuGraphAddDependencies
#undef cuGraphGetEdges
#undef cuMemAdvise
#undef cuMemPrefetchAsync
#define cuCtxCreate cuCtxCreate_v2

#ifdef __cplusplus
extern "C" {
#endif

CUresult cuCtxCreate(CUcontext* context, unsigned flags, CUdevice device);
CUresult cuEventElapsedTime(float* milliseconds, CUevent start, CUevent end);
CUresult cuGraphAddDependencies(CUgraph graph, const CUgraphNode* from, const CUgraphNode* to,
                                size_t count);
CUresult cuGraphGetEdges(CUgraph graph, CUgraphNode* from, CUgraphNode* to, size_t* count);
CUresult cuMemAdvise(CUdeviceptr memory, size_t size, CUmem_advise advice, CUdevice device);
CUresult cuMemPrefetchAsync(CUdeviceptr memory, size_t size, CUdevice device, CUstream stream);

#ifdef __cplusplus
}
#endif

#endif  // CUDA_VERSION >= 13000
#endif  // SVMGPU_DRIVER_CUDA_H_
