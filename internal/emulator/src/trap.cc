#include "trap.h"

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>

#include <atomic>
#include <cstdarg>
#include <cstdio>
#include <mutex>

#include "error.h"
#include "thread.h"

namespace emulator {
namespace {

sigjmp_buf escape;
std::atomic<pthread_t> kernel_host;  // the host thread that is running device code, if any
CUresult trap_code;
char trap_message[256];
struct sigaction host_handlers[NSIG];

void on_signal(int signal, siginfo_t* info, void* context) {
  if (pthread_equal(kernel_host, pthread_self())) {
    if (signal == SIGFPE) trap(CUDA_ERROR_LAUNCH_FAILED, "integer division by zero");
    trap(CUDA_ERROR_ILLEGAL_ADDRESS, "out-of-range access at %p", info->si_addr);
  }
  // The fault is the host's. Go makes a panic of it.
  const struct sigaction& host = host_handlers[signal];
  if (host.sa_flags & SA_SIGINFO) return host.sa_sigaction(signal, info, context);
  sigaction(signal, &host, nullptr);
}

void install_handlers() {
  struct sigaction action = {};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;  // as Go's own handler expects
  sigfillset(&action.sa_mask);
  for (int signal : {SIGSEGV, SIGBUS, SIGFPE}) sigaction(signal, &action, &host_handlers[signal]);
}

}  // namespace

void run_trapping(const char* kernel, const std::function<void()>& run) {
  static std::once_flag installed;
  std::call_once(installed, install_handlers);
  if (sigsetjmp(escape, /*save the signal mask*/ 1) != 0) {
    kernel_host = {};
    reject(trap_code, "%s, block (%u, %u, %u), thread %u: %s", kernel, block_index.x, block_index.y,
           block_index.z, running->index.x, trap_message);
  }
  kernel_host = pthread_self();
  run();
  kernel_host = {};
}

void trap(CUresult code, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(trap_message, sizeof trap_message, format, arguments);
  va_end(arguments);
  trap_code = code;
  siglongjmp(escape, 1);
}

// Kernels are compiled with -fsanitize=alignment,bounds, whose checks call these. The first
// argument of each begins with the source location.
extern "C" void __ubsan_handle_type_mismatch_v1_abort(const Site* site, void* address) {
  trap(CUDA_ERROR_MISALIGNED_ADDRESS, "misaligned access at %p (%s:%u)", address, site->file,
       site->line);
}

extern "C" void __ubsan_handle_out_of_bounds_abort(const Site* site, intptr_t index) {
  trap(CUDA_ERROR_ILLEGAL_ADDRESS, "out-of-range array index %td (%s:%u)", index, site->file,
       site->line);
}

}  // namespace emulator
