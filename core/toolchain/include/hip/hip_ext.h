// AMD's launches that also record events.
#pragma once
#pragma clang system_header

#include <hip/hip_runtime.h>

#define hipExtAnyOrderLaunch 1

/** The global sizes count work-items. */
inline hipError_t hipExtModuleLaunchKernel(hipFunction_t function, uint32_t globalX, uint32_t globalY, uint32_t globalZ,
                                           uint32_t blockX, uint32_t blockY, uint32_t blockZ, size_t sharedBytes,
                                           hipStream_t stream, void **args, void **extra, hipEvent_t start = nullptr,
                                           hipEvent_t stop = nullptr, uint32_t = 0) {
  if (!blockX || !blockY || !blockZ) return __lanewise::record(hipErrorInvalidConfiguration);
  if (globalX % blockX || globalY % blockY || globalZ % blockZ)
    return __lanewise::lack("hipExtModuleLaunchKernel with a partial last workgroup");
  if (start) hipEventRecord(start, stream);
  hipError_t error = hipModuleLaunchKernel(function, globalX / blockX, globalY / blockY, globalZ / blockZ, blockX,
                                           blockY, blockZ, sharedBytes, stream, args, extra);
  if (stop) hipEventRecord(stop, stream);
  return error;
}

#define hipExtLaunchKernelGGL(kernel, grid, block, sharedBytes, stream, start, stop, flags, ...) \
  do {                                                                                           \
    hipEvent_t __start = (start), __stop = (stop);                                               \
    if (__start) hipEventRecord(__start, (stream));                                              \
    (kernel)<<<(grid), (block), (sharedBytes), (stream)>>>(__VA_ARGS__);                         \
    if (__stop) hipEventRecord(__stop, (stream));                                                \
  } while (0)
