#pragma once

#include <cuda.h>

#include <map>
#include <memory>

#include "error.h"
#include "memory.h"
#include "settings.h"
#include "stream.h"

namespace emulator {

// The live objects of one type, by their handles.
template <typename Handle, typename T>
class Handles {
 public:
  Handle add(std::shared_ptr<T> object) {
    const auto handle = reinterpret_cast<Handle>(object.get());
    objects_[handle] = std::move(object);
    return handle;
  }

  const std::shared_ptr<T>& at(Handle handle) const {
    const auto entry = objects_.find(handle);
    if (entry == objects_.end()) {
      reject(CUDA_ERROR_INVALID_HANDLE, "%p is not a live handle of the current context",
             static_cast<void*>(handle));
    }
    return entry->second;
  }

  void remove(Handle handle) {
    at(handle);
    objects_.erase(handle);
  }

  auto begin() const { return objects_.begin(); }
  auto end() const { return objects_.end(); }

 private:
  std::map<Handle, std::shared_ptr<T>> objects_;
};

struct Module;

// A device's primary context, from its first retain to its last release.
class Context {
 public:
  ~Context();

  // Returns a stream, after making it follow what the default stream's rules put before its next
  // work. The null handle is the default stream.
  Stream& stream(CUstream handle);

  // Runs work up to `mark`, and hides device memory from the host again. A failure is sticky.
  void wait(const Stream::Mark& mark);
  void synchronize();

  // Returns the allocation that holds a range of this device's memory, or throws.
  Allocation& device_range(CUdeviceptr address, size_t size);

  int references = 0;
  size_t capacity = 0;
  Order order = Order::kForward;
  CUresult failure = CUDA_SUCCESS;
  Heap device_memory, pinned_memory;
  Handles<CUstream, Stream> streams;
  Handles<CUevent, Event> events;
  Handles<CUmodule, Module> modules;

 private:
  std::shared_ptr<Stream> default_stream_ = std::make_shared<Stream>(true);
};

}  // namespace emulator
