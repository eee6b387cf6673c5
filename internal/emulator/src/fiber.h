#pragma once

#if !defined(__x86_64__) || defined(__AVX512F__) || defined(__APX_F__)
#error "switch_fiber knows only the registers of x86-64-v3"
#endif

namespace emulator {

// Where a suspended flow of control resumes.
struct Fiber {
  void* instruction;
  void* stack;
  void* frame;
};

// Suspends the caller in `from` and resumes `to`. With every register clobbered the compiler saves
// only the live ones, and a jump at each call site predicts far better than a shared return.
[[gnu::always_inline]] inline void switch_fiber(Fiber* from, const Fiber* to) {
  asm volatile(
      "leaq 1f(%%rip), %%rax\n"
      "movq %%rax, (%0)\n"
      "movq %%rsp, 8(%0)\n"
      "movq %%rbp, 16(%0)\n"
      "movq 8(%1), %%rsp\n"
      "movq 16(%1), %%rbp\n"
      "jmpq *(%1)\n"
      "1:"
      : "+D"(from), "+S"(to)
      :
      : "rax", "rbx", "rcx", "rdx", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15", "xmm0",
        "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11",
        "xmm12", "xmm13", "xmm14", "xmm15", "cc", "memory");
}

}  // namespace emulator
