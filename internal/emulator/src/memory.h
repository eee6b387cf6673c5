#pragma once

#include <cstddef>
#include <map>
#include <memory>

namespace emulator {

// Poisoned memory between two guard zones that fault:
//
//   | guard | canary | data | canary, under 16 bytes | guard |
//
// The canaries fill the rest of the data's pages, and show the stores that miss the guards.
class Allocation {
 public:
  explicit Allocation(size_t size);
  Allocation(const Allocation&) = delete;
  ~Allocation();

  char* data() const { return data_; }
  size_t size() const { return size_; }

  // Sets whether the data can be read and written. It starts so.
  void expose(bool exposed);

  // Returns the address of a canary byte that has changed, or null. The data must be exposed.
  const char* stray_store() const;

 private:
  size_t size_;
  size_t span_;  // size_ in whole pages
  char* pages_;
  char* data_;
  bool exposed_ = false;
};

// The allocations of one kind in one context.
class Heap {
 public:
  size_t used() const { return used_; }

  Allocation& allocate(size_t size);
  void free(const void* data);

  // Returns the allocation that holds all `size` bytes at `address`, or null.
  Allocation* find(const void* address, size_t size);

  void expose(bool exposed);

  // Throws if `kernel`, which has just run, stored outside an allocation.
  void check_canaries(const char* kernel) const;

 private:
  std::map<const void*, std::unique_ptr<Allocation>> allocations_;
  size_t used_ = 0;
};

}  // namespace emulator
