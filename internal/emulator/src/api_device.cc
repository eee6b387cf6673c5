// Devices and their primary contexts.
#include <cstdio>
#include <map>
#include <optional>

#include "api.h"
#include "thread.h"

namespace emulator {
namespace {

// A CUcontext points to one of these, which is empty while nothing retains the context.
using Slot = std::optional<Context>;

bool initialized;
std::map<CUdevice, Slot> slots;
thread_local Slot* current;

int device_count() {
  if (!initialized) reject(CUDA_ERROR_NOT_INITIALIZED, "cuInit has not succeeded");
  return devices_setting();
}

void require_device(CUdevice device) {
  if (device < 0 || device >= device_count()) throw Error{CUDA_ERROR_INVALID_DEVICE, {}};
}

int attribute_value(CUdevice_attribute attribute) {
  switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR:
      return 9;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR:
      return 0;
    case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT:
      return kMultiprocessors;
    default:
      reject(CUDA_ERROR_NOT_SUPPORTED, "attribute %d is not emulated", attribute);
  }
}

}  // namespace

Context& current_context() {
  if (!current || !*current) reject(CUDA_ERROR_INVALID_CONTEXT, "no current context");
  if ((*current)->failure != CUDA_SUCCESS) throw Error{(*current)->failure, {}};
  return **current;
}

}  // namespace emulator

using namespace emulator;

CUresult cuInit(unsigned) {
  return driver_call([] {
    if (devices_setting() == 0) throw Error{CUDA_ERROR_NO_DEVICE, {}};
    initialized = true;
  });
}

CUresult cuDriverGetVersion(int* version) {
  *version = CUDA_VERSION;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int* count) {
  return driver_call([&] { *count = device_count(); });
}

CUresult cuDeviceGet(CUdevice* device, int ordinal) {
  return driver_call([&] {
    require_device(ordinal);
    *device = ordinal;
  });
}

CUresult cuDeviceGetName(char* name, int size, CUdevice device) {
  return driver_call([&] {
    require_device(device);
    std::snprintf(name, size, "emulated GPU %d", device);
  });
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device) {
  return driver_call([&] {
    require_device(device);
    *value = attribute_value(attribute);
  });
}

CUresult cuDeviceTotalMem(size_t* bytes, CUdevice device) {
  return driver_call([&] {
    require_device(device);
    *bytes = memory_setting();
  });
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
  return driver_call([&] {
    require_device(device);
    const size_t capacity = memory_setting();
    const Order order = order_setting();
    Slot& slot = slots[device];
    if (!slot) slot.emplace();
    slot->references++;
    slot->capacity = capacity;
    slot->order = order;
    *context = reinterpret_cast<CUcontext>(&slot);
  });
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
  return driver_call([&] {
    Slot& slot = slots[device];
    if (!slot) reject(CUDA_ERROR_INVALID_CONTEXT, "device %d's context is not retained", device);
    if (--slot->references == 0) slot.reset();
  });
}

CUresult cuCtxSetCurrent(CUcontext context) {
  current = reinterpret_cast<Slot*>(context);
  return CUDA_SUCCESS;
}

CUresult cuCtxSynchronize() {
  return context_call([](Context& context) { context.synchronize(); });
}
