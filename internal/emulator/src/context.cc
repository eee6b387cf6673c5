#include "context.h"

namespace emulator {

// Streams that wait for each other own each other.
Context::~Context() {
  default_stream_->abandon();
  for (const auto& [handle, stream] : streams) stream->abandon();
}

Stream& Context::stream(CUstream handle) {
  if (handle) {
    Stream& stream = *streams.at(handle);
    if (stream.blocking()) stream.follow(default_stream_->end());
    return stream;
  }
  for (const auto& [other, stream] : streams) {
    if (stream->blocking()) default_stream_->follow(stream->end());
  }
  return *default_stream_;
}

void Context::wait(const Stream::Mark& mark) {
  try {
    mark.wait();
  } catch (const Error& error) {
    failure = error.code;
    device_memory.expose(false);
    throw;
  }
  device_memory.expose(false);
}

// The default stream goes last, so that a non-blocking stream that relies on it shows.
void Context::synchronize() {
  for (const auto& [handle, stream] : streams) wait(stream->end());
  wait(default_stream_->end());
}

Allocation& Context::device_range(CUdeviceptr address, size_t size) {
  Allocation* allocation = device_memory.find(reinterpret_cast<void*>(address), size);
  if (!allocation) {
    reject(CUDA_ERROR_INVALID_VALUE, "%zu bytes at %#llx are not in one allocation of this device",
           size, address);
  }
  return *allocation;
}

}  // namespace emulator
