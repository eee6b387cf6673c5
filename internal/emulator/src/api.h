// What the api_*.cc files, which define the driver's functions, have in common.
#pragma once

#include <cuda.h>

#include <functional>

#include "context.h"

namespace emulator {

// Runs the body of a driver call and reports its Error. Calls from all host threads take turns:
// __shared__ variables are statics, and no device may see another's memory exposed.
CUresult driver_call(const std::function<void()>& body, const char* name = __builtin_FUNCTION());

// Returns the calling thread's current context. Throws if there is none, or if it has failed.
Context& current_context();

template <typename Body>
CUresult context_call(const Body& body, const char* name = __builtin_FUNCTION()) {
  return driver_call([&] { body(current_context()); }, name);
}

}  // namespace emulator
