// Streams and events.
#include "api.h"

using namespace emulator;

CUresult cuStreamCreate(CUstream* stream, unsigned flags) {
  return context_call([&](Context& context) {
    *stream = context.streams.add(std::make_shared<Stream>(!(flags & CU_STREAM_NON_BLOCKING)));
  });
}

CUresult cuStreamDestroy(CUstream stream) {
  return context_call([&](Context& context) {
    context.wait(context.streams.at(stream)->end());
    context.streams.remove(stream);
  });
}

CUresult cuStreamSynchronize(CUstream stream) {
  return context_call([&](Context& context) { context.wait(context.stream(stream).end()); });
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned) {
  return context_call(
      [&](Context& context) { context.stream(stream).follow(context.events.at(event)->mark); });
}

CUresult cuEventCreate(CUevent* handle, unsigned flags) {
  return context_call([&](Context& context) {
    const auto event = std::make_shared<Event>();
    event->timed = !(flags & CU_EVENT_DISABLE_TIMING);
    *handle = context.events.add(event);
  });
}

CUresult cuEventDestroy(CUevent event) {
  return context_call([&](Context& context) { context.events.remove(event); });
}

CUresult cuEventRecord(CUevent handle, CUstream stream_handle) {
  return context_call([&](Context& context) {
    const auto event = context.events.at(handle);
    Stream& stream = context.stream(stream_handle);
    stream.push([event] { event->time = std::chrono::steady_clock::now(); });
    event->mark = stream.end();
  });
}

CUresult cuEventSynchronize(CUevent event) {
  return context_call([&](Context& context) { context.wait(context.events.at(event)->mark); });
}

CUresult cuEventElapsedTime(float* milliseconds, CUevent start, CUevent end) {
  return context_call([&](Context& context) {
    const auto time = [&](CUevent handle) {
      const Event& event = *context.events.at(handle);
      if (!event.timed || !event.mark.stream) {
        reject(CUDA_ERROR_INVALID_HANDLE, "an event is untimed or was never recorded");
      }
      if (!event.mark.reached()) reject(CUDA_ERROR_NOT_READY, "nothing has waited for an event");
      return event.time;
    };
    *milliseconds = std::chrono::duration<float, std::milli>(time(end) - time(start)).count();
  });
}
