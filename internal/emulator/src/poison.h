#pragma once

#include <cstddef>
#include <cwchar>

namespace emulator {

// Fills memory that nothing has written yet with a word that is a NaN as a half, a float or a
// double, and far out of range as an index. `size` is a multiple of 4.
inline void poison(void* memory, size_t size) {
  static_assert(sizeof(wchar_t) == 4);
  std::wmemset(static_cast<wchar_t*>(memory), 0x7ffd7ea5, size / 4);
}

}  // namespace emulator
