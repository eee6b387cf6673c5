// Allocation, copies and fills. Each copy is as late as the driver API's "API synchronization
// behavior" allows.
#include <algorithm>
#include <cstring>
#include <vector>

#include "api.h"

using namespace emulator;

namespace {

size_t free_bytes(const Context& context) {
  return context.capacity - std::min(context.capacity, context.device_memory.used());
}

// Queues `use`, which gets a range of device memory.
void queue_access(Context& context, CUstream stream, CUdeviceptr address, size_t size,
                  std::function<void(void*)> use) {
  if (size == 0) return;
  Allocation* allocation = &context.device_range(address, size);
  context.stream(stream).push([allocation, address, use = std::move(use)] {
    allocation->expose(true);
    use(reinterpret_cast<void*>(address));
  });
}

bool is_pinned(Context& context, const void* host, size_t size) {
  if (context.pinned_memory.find(host, size)) return true;
  if (context.pinned_memory.find(host, 1)) {
    reject(CUDA_ERROR_INVALID_VALUE, "%zu bytes at %p overrun their pinned allocation", size, host);
  }
  return false;
}

// Pinned memory is read when the copy runs, and pageable memory now. Returns whether it is pinned.
bool queue_upload(Context& context, CUstream stream, CUdeviceptr to, const void* from,
                  size_t size) {
  const bool pinned = is_pinned(context, from, size);
  const char* bytes = static_cast<const char*>(from);
  std::vector<char> staged(bytes, bytes + (pinned ? 0 : size));
  queue_access(context, stream, to, size, [=, staged = std::move(staged)](void* device) {
    std::memcpy(device, pinned ? bytes : staged.data(), size);
  });
  return pinned;
}

// Returns whether the destination is pinned. If it is not, the caller must wait for the copy.
bool queue_download(Context& context, CUstream stream, void* to, CUdeviceptr from, size_t size) {
  const bool pinned = is_pinned(context, to, size);
  queue_access(context, stream, from, size, [=](void* device) { std::memcpy(to, device, size); });
  return pinned;
}

template <typename T>
void queue_fill(Context& context, CUstream stream, CUdeviceptr to, T value, size_t count) {
  if (to % sizeof(T) != 0) reject(CUDA_ERROR_INVALID_VALUE, "%#llx is misaligned", to);
  queue_access(context, stream, to, count * sizeof(T),
               [=](void* device) { std::fill_n(static_cast<T*>(device), count, value); });
}

}  // namespace

CUresult cuMemGetInfo(size_t* free, size_t* total) {
  return context_call([&](Context& context) {
    *free = free_bytes(context);
    *total = context.capacity;
  });
}

CUresult cuMemAlloc(CUdeviceptr* address, size_t size) {
  return context_call([&](Context& context) {
    if (size > free_bytes(context)) throw Error{CUDA_ERROR_OUT_OF_MEMORY, {}};
    Allocation& allocation = context.device_memory.allocate(size);
    allocation.expose(false);
    *address = reinterpret_cast<CUdeviceptr>(allocation.data());
  });
}

CUresult cuMemFree(CUdeviceptr address) {
  return context_call([&](Context& context) {
    context.synchronize();
    if (address) context.device_memory.free(reinterpret_cast<void*>(address));
  });
}

CUresult cuMemAllocHost(void** address, size_t size) {
  return context_call(
      [&](Context& context) { *address = context.pinned_memory.allocate(size).data(); });
}

CUresult cuMemFreeHost(void* address) {
  return context_call([&](Context& context) {
    context.synchronize();
    context.pinned_memory.free(address);
  });
}

// From pageable memory, this returns once the bytes are staged, which may be before they arrive.
CUresult cuMemcpyHtoD(CUdeviceptr to, const void* from, size_t size) {
  return context_call([&](Context& context) {
    context.wait(context.stream(nullptr).end());
    if (queue_upload(context, nullptr, to, from, size)) context.wait(context.stream(nullptr).end());
  });
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void* from, size_t size, CUstream stream) {
  return context_call([&](Context& context) { queue_upload(context, stream, to, from, size); });
}

CUresult cuMemcpyDtoH(void* to, CUdeviceptr from, size_t size) {
  return context_call([&](Context& context) {
    queue_download(context, nullptr, to, from, size);
    context.wait(context.stream(nullptr).end());
  });
}

CUresult cuMemcpyDtoHAsync(void* to, CUdeviceptr from, size_t size, CUstream stream) {
  return context_call([&](Context& context) {
    if (!queue_download(context, stream, to, from, size))
      context.wait(context.stream(stream).end());
  });
}

CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t count, CUstream stream) {
  return context_call([&](Context& context) { queue_fill(context, stream, to, value, count); });
}

CUresult cuMemsetD32Async(CUdeviceptr to, unsigned value, size_t count, CUstream stream) {
  return context_call([&](Context& context) { queue_fill(context, stream, to, value, count); });
}
