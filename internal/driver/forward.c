// go:build cuda && linux

// Defines the driver API inside the program, each function as a jump through a pointer that
// svmgpu_load_driver fills. Nothing is left for the dynamic loader to resolve, so the program
// starts without a driver however it was linked.
#include "forward.h"

#include <dlfcn.h>

#include "calls.h"

static CUresult not_loaded(void) { return CUDA_ERROR_NOT_INITIALIZED; }
static CUresult not_in_driver(void) { return CUDA_ERROR_NOT_SUPPORTED; }

// A jump leaves the arguments where the caller put them, so one form suits every signature.
#if defined(__x86_64__)
#define JUMP(pointer) "jmp *" #pointer "(%rip)"
#elif defined(__aarch64__)
#define JUMP(pointer) "adrp x16, " #pointer "; ldr x16, [x16, :lo12:" #pointer "]; br x16"
#else
#error "CUDA runs on x86-64 and AArch64 only"
#endif

// The symbols are hidden, or they would replace the driver's own inside the driver.
#define DEFINE_SYMBOL(name)                                                            \
  __attribute__((visibility("hidden"), used)) void* svmgpu_##name = (void*)not_loaded; \
  __asm__(".pushsection .text; .balign 8; .globl " #name "; .hidden " #name "; " #name \
          ": " JUMP(svmgpu_##name) "; .popsection");
#define BIND_SYMBOL(name) svmgpu_##name = find(#name);

// One more expansion applies cuda.h's renames, such as cuMemAlloc to cuMemAlloc_v2.
#define DEFINE(call) DEFINE_SYMBOL(call)
#define BIND(call) BIND_SYMBOL(call)

DRIVER_CALLS(DEFINE)

// gorgonia.org/cu calls this as it initialises, and exits the process if it fails.
__attribute__((visibility("hidden"))) CUresult cuInit(unsigned flags) {
  (void)flags;
  return CUDA_SUCCESS;
}

static void* driver;

static void* find(const char* name) {
  void* function = dlsym(driver, name);
  return function ? function : (void*)not_in_driver;
}

const char* svmgpu_load_driver(void) {
  driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  if (!driver) return dlerror();
  DRIVER_CALLS(BIND)
  return NULL;
}

CUresult svmgpu_init_driver(void) { return ((CUresult (*)(unsigned))find("cuInit"))(0); }
