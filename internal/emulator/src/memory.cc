#include "memory.h"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

#include "error.h"
#include "poison.h"

namespace emulator {
namespace {

constexpr size_t kPage = 4096;
constexpr size_t kGuard = 1 << 20;
constexpr size_t kAlignment = 16;  // the widest access; more would move the guard from the data
constexpr int kReserve = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

constexpr size_t round_up(size_t n, size_t unit) { return (n + unit - 1) / unit * unit; }

// A page of canary. Its words are signalling NaNs, as a double and as the first float, because
// `x += y` would write a quiet NaN back unchanged.
constexpr auto kCanary = [] {
  std::array<char, kPage> page{};
  for (size_t i = 0; i < kPage; i++) page[i] = char(0x7ff3'5dc3'7fa9'6db7 >> i % 8 * 8);
  return page;
}();

// These take a range within one page.
const char* canary_for(const char* address) { return &kCanary[uintptr_t(address) % kPage]; }

void write_canary(char* begin, char* end) { std::memcpy(begin, canary_for(begin), end - begin); }

const char* find_damage(const char* begin, const char* end) {
  if (std::equal(begin, end, canary_for(begin))) return nullptr;
  return std::mismatch(begin, end, canary_for(begin)).first;
}

}  // namespace

Allocation::Allocation(size_t size) : size_(size), span_(round_up(size, kPage)) {
  void* mapping = mmap(nullptr, kGuard + span_ + kGuard, PROT_NONE, kReserve, -1, 0);
  if (mapping == MAP_FAILED)
    reject(CUDA_ERROR_OUT_OF_MEMORY, "the host cannot map %zu bytes", size);
  pages_ = static_cast<char*>(mapping) + kGuard;
  data_ = pages_ + span_ - round_up(size, kAlignment);
  expose(true);
  poison(pages_, span_);
  write_canary(pages_, data_);
  write_canary(data_ + size_, pages_ + span_);
}

// The addresses stay reserved, so that a use after free always faults.
Allocation::~Allocation() { mmap(pages_, span_, PROT_NONE, kReserve | MAP_FIXED, -1, 0); }

void Allocation::expose(bool exposed) {
  if (exposed == exposed_) return;
  if (mprotect(pages_, span_, exposed ? PROT_READ | PROT_WRITE : PROT_NONE) != 0) {
    reject(CUDA_ERROR_OPERATING_SYSTEM, "mprotect: %m");
  }
  exposed_ = exposed;
}

const char* Allocation::stray_store() const {
  const char* before = find_damage(pages_, data_);
  return before ? before : find_damage(data_ + size_, pages_ + span_);
}

Allocation& Heap::allocate(size_t size) {
  if (size == 0 || size > PTRDIFF_MAX) {
    reject(CUDA_ERROR_INVALID_VALUE, "cannot allocate %td bytes", ptrdiff_t(size));
  }
  auto allocation = std::make_unique<Allocation>(size);
  used_ += size;
  auto& entry = allocations_[allocation->data()];
  entry = std::move(allocation);
  return *entry;
}

void Heap::free(const void* data) {
  const auto entry = allocations_.find(data);
  if (entry == allocations_.end()) {
    reject(CUDA_ERROR_INVALID_VALUE, "%p is not an allocation of the current context", data);
  }
  used_ -= entry->second->size();
  allocations_.erase(entry);
}

Allocation* Heap::find(const void* address, size_t size) {
  const auto after = allocations_.upper_bound(address);
  if (after == allocations_.begin()) return nullptr;
  Allocation& allocation = *std::prev(after)->second;
  const size_t offset = static_cast<const char*>(address) - allocation.data();
  return offset <= allocation.size() && size <= allocation.size() - offset ? &allocation : nullptr;
}

void Heap::expose(bool exposed) {
  for (auto& [data, allocation] : allocations_) allocation->expose(exposed);
}

void Heap::check_canaries(const char* kernel) const {
  for (const auto& [data, allocation] : allocations_) {
    if (const char* store = allocation->stray_store()) {
      reject(CUDA_ERROR_ILLEGAL_ADDRESS, "%s: out-of-range store at byte %td of %zu allocated",
             kernel, store - allocation->data(), allocation->size());
    }
  }
}

}  // namespace emulator
