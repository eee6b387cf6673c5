// Compiles kernels.cu, from the include path, as host code, and lists the kernels that its
// SVM_KERNELS macro names.
#include <bit>
#include <type_traits>
#include <utility>

#include "intrinsics.h"
#include "kernel.h"
#include "ptx.h"

// Last, since it needs the headers above.
#include "kernels.cu"

namespace emulator {
namespace {

template <auto function, typename... Parameters>
Kernel describe(const char* name, void (*)(Parameters...), unsigned max_block_size) {
  const auto call = [](const uint64_t* arguments) {
    [arguments]<size_t... i>(std::index_sequence<i...>) {
      function(std::bit_cast<Parameters>(arguments[i])...);
    }(std::index_sequence_for<Parameters...>{});
  };
  return {name, call, {std::is_pointer_v<Parameters>...}, max_block_size};
}

}  // namespace

// Reads back the number that __launch_bounds__ left on a kernel.
#define BOUND_OR(name, n) __builtin_has_attribute(::name, aligned(n)) ? n:
#define BOUND(name)  \
  BOUND_OR(name, 32) \
  BOUND_OR(name, 64) BOUND_OR(name, 128) BOUND_OR(name, 256) BOUND_OR(name, 512) kMaxBlockSize

#define DESCRIBE(name) describe<::name>(#name, ::name, BOUND(name)),
const std::vector<Kernel> kKernels = {SVM_KERNELS(DESCRIBE)};

}  // namespace emulator
