// Streams and events.
#pragma once
#pragma clang system_header

#include <hip/host/call.h>

typedef struct ihipEvent_t *hipEvent_t;
typedef void (*hipStreamCallback_t)(hipStream_t stream, hipError_t status, void *data);
typedef void (*hipHostFn_t)(void *data);

#define hipStreamDefault 0
#define hipStreamNonBlocking 1
#define hipStreamLegacy ((hipStream_t)1)
#define hipStreamPerThread ((hipStream_t)2)

#define hipEventDefault 0
#define hipEventBlockingSync 1
#define hipEventDisableTiming 2
#define hipEventInterprocess 4
#define hipEventDisableSystemFence 0x20000000
#define hipEventReleaseToDevice 0x40000000
#define hipEventReleaseToSystem 0x80000000

inline hipError_t hipStreamCreateWithPriority(hipStream_t *stream, unsigned flags, int) {
  return __lanewise::call("hipStreamCreate", stream, flags);
}
inline hipError_t hipStreamCreateWithFlags(hipStream_t *stream, unsigned flags) {
  return hipStreamCreateWithPriority(stream, flags, 0);
}
inline hipError_t hipStreamCreate(hipStream_t *stream) { return hipStreamCreateWithFlags(stream, hipStreamDefault); }
inline hipError_t hipStreamDestroy(hipStream_t stream) { return __lanewise::call("hipStreamDestroy", stream); }
inline hipError_t hipStreamSynchronize(hipStream_t stream) {
  return stream ? __lanewise::call("hipStreamSynchronize", stream) : hipSuccess;
}
inline hipError_t hipStreamQuery(hipStream_t stream) { return hipStreamSynchronize(stream); }
inline hipError_t hipStreamGetFlags(hipStream_t stream, unsigned *flags) {
  return __lanewise::call("hipStreamGetFlags", stream, flags);
}
inline hipError_t hipStreamGetPriority(hipStream_t, int *priority) { return __lanewise::give(priority, 0); }
inline hipError_t hipDeviceGetStreamPriorityRange(int *least, int *greatest) {
  if (least) *least = 0;
  if (greatest) *greatest = 0;
  return hipSuccess;
}

inline hipError_t hipStreamAddCallback(hipStream_t stream, hipStreamCallback_t callback, void *data, unsigned) {
  if (!callback) return __lanewise::record(hipErrorInvalidValue);
  if (hipError_t error = hipStreamSynchronize(stream)) return error;
  callback(stream, hipSuccess, data);
  return hipSuccess;
}
inline hipError_t hipLaunchHostFunc(hipStream_t stream, hipHostFn_t function, void *data) {
  if (!function) return __lanewise::record(hipErrorInvalidValue);
  if (hipError_t error = hipStreamSynchronize(stream)) return error;
  function(data);
  return hipSuccess;
}

inline hipError_t hipEventCreateWithFlags(hipEvent_t *event, unsigned flags) {
  return __lanewise::call("hipEventCreate", event, !(flags & hipEventDisableTiming));
}
inline hipError_t hipEventCreate(hipEvent_t *event) { return hipEventCreateWithFlags(event, hipEventDefault); }
inline hipError_t hipEventDestroy(hipEvent_t event) { return __lanewise::call("hipEventDestroy", event); }
inline hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream = nullptr) {
  return __lanewise::call("hipEventRecord", event, stream);
}
inline hipError_t hipEventSynchronize(hipEvent_t event) { return __lanewise::call("hipEventSynchronize", event); }
inline hipError_t hipEventQuery(hipEvent_t event) { return hipEventSynchronize(event); }
inline hipError_t hipEventElapsedTime(float *milliseconds, hipEvent_t start, hipEvent_t stop) {
  return __lanewise::call("hipEventElapsedTime", milliseconds, start, stop);
}
inline hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned = 0) {
  if (hipError_t error = hipStreamSynchronize(stream)) return error;
  return hipEventSynchronize(event);
}
