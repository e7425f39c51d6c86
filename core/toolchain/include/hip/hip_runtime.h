// HIP for the Lanewise simulator. Every HIP file is compiled with this header, whether it includes it or not.
#pragma once
#pragma clang system_header

#include <hip/hip_runtime_api.h>
#include <hip/hip_vector_types.h>

#ifdef __HIP__
#include <hip/device/device.h>

#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define hipLaunchKernelGGL(kernel, grid, block, sharedBytes, stream, ...) \
  do {                                                                    \
    (kernel)<<<(grid), (block), (sharedBytes), (stream)>>>(__VA_ARGS__);  \
  } while (0)
#endif
