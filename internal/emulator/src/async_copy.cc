#include "async_copy.h"

#include <cstring>
#include <vector>

#include "poison.h"
#include "thread.h"
#include "trap.h"

namespace emulator {
namespace {

constexpr size_t kSize = 16;

struct Copy {
  void* destination;
  int group;
  char bytes[kSize];
};

struct Queue {
  std::vector<Copy> copies;  // oldest first
  int committed;             // the number of groups, and so the index of the open one
};

Queue queues[kMaxBlockSize];

}  // namespace

void start_copy(void* destination, const void* source) {
  if (!is_shared(destination) || is_shared(source)) {
    trap(CUDA_ERROR_INVALID_ADDRESS_SPACE, "cp.async must copy from global to shared memory");
  }
  if ((uintptr_t(destination) | uintptr_t(source)) % kSize != 0) {
    trap(CUDA_ERROR_MISALIGNED_ADDRESS, "misaligned cp.async from %p to %p", source, destination);
  }
  Queue& queue = queues[running->index.x];
  Copy copy{destination, queue.committed, {}};
  std::memcpy(copy.bytes, source, kSize);
  queue.copies.push_back(copy);
  poison(destination, kSize);
}

void commit_copies() { queues[running->index.x].committed++; }

void finish_copies(int groups_left_pending) {
  auto& [copies, committed] = queues[running->index.x];
  auto copy = copies.begin();
  for (; copy != copies.end() && copy->group < committed - groups_left_pending; ++copy) {
    std::memcpy(copy->destination, copy->bytes, kSize);
  }
  copies.erase(copies.begin(), copy);
}

void forget_copies(unsigned thread) {
  queues[thread].copies.clear();
  queues[thread].committed = 0;
}

}  // namespace emulator
