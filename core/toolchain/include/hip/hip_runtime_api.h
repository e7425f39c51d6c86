// The host's interface to the device.
#pragma once
#pragma clang system_header

#include <hip/qualifiers.h>
#include <stddef.h>
#include <stdint.h>

struct dim3 {
  uint32_t x, y, z;
  __host__ __device__ constexpr dim3(uint32_t x = 1, uint32_t y = 1, uint32_t z = 1) : x(x), y(y), z(z) {}
};

enum hipError_t { hipSuccess = 0 };
typedef struct ihipStream_t *hipStream_t;

extern "C" {
const char *hipGetErrorString(hipError_t error);
hipError_t hipDeviceSynchronize();
hipError_t hipLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **args, size_t sharedBytes = 0,
                           hipStream_t stream = nullptr);
hipError_t __hipPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes = 0, hipStream_t stream = nullptr);
}
