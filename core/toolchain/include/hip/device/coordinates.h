// Where a work-item is in the grid, and what it runs on.
#pragma once
#pragma clang system_header

#include <hip/device/base.h>
#include <hip/hip_runtime_api.h>
#include <lanewise/grid.h>

constexpr int warpSize = __LANEWISE_WAVE_SIZE;

#ifndef __AMDGCN_WAVEFRONT_SIZE
#define __AMDGCN_WAVEFRONT_SIZE __LANEWISE_WAVE_SIZE
#endif
#ifndef __AMDGCN_WAVEFRONT_SIZE__
#define __AMDGCN_WAVEFRONT_SIZE__ __LANEWISE_WAVE_SIZE
#endif

#define __LANEWISE_AXIS(axis, value)                      \
  __declspec(property(get = __get_##axis)) unsigned axis; \
  __LANEWISE_DEVICE unsigned __get_##axis() { return value; }

// The object is never defined: only its type is used.
#define __LANEWISE_COORDINATE(name, X, Y, Z)                                 \
  struct __lanewise_##name {                                                 \
    __LANEWISE_AXIS(x, X)                                                    \
    __LANEWISE_AXIS(y, Y)                                                    \
    __LANEWISE_AXIS(z, Z)                                                    \
    __device__ __LANEWISE_INLINE operator dim3() const { return {X, Y, Z}; } \
  };                                                                         \
  extern const __device__ __attribute__((weak)) __lanewise_##name name;

__LANEWISE_COORDINATE(threadIdx, __builtin_amdgcn_workitem_id_x(), __builtin_amdgcn_workitem_id_y(),
                      __builtin_amdgcn_workitem_id_z())
__LANEWISE_COORDINATE(blockIdx, __builtin_amdgcn_workgroup_id_x(), __builtin_amdgcn_workgroup_id_y(),
                      __builtin_amdgcn_workgroup_id_z())
__LANEWISE_COORDINATE(blockDim, __builtin_amdgcn_workgroup_size_x(), __builtin_amdgcn_workgroup_size_y(),
                      __builtin_amdgcn_workgroup_size_z())
__LANEWISE_COORDINATE(gridDim, __LANEWISE_GROUPS_ALONG(x, 0), __LANEWISE_GROUPS_ALONG(y, 1),
                      __LANEWISE_GROUPS_ALONG(z, 2))

#define hipThreadIdx_x threadIdx.x
#define hipThreadIdx_y threadIdx.y
#define hipThreadIdx_z threadIdx.z
#define hipBlockIdx_x blockIdx.x
#define hipBlockIdx_y blockIdx.y
#define hipBlockIdx_z blockIdx.z
#define hipBlockDim_x blockDim.x
#define hipBlockDim_y blockDim.y
#define hipBlockDim_z blockDim.z
#define hipGridDim_x gridDim.x
#define hipGridDim_y gridDim.y
#define hipGridDim_z gridDim.z

#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];
#define HIP_DYNAMIC_SHARED_ATTRIBUTE

// What older programs ask before they use a feature. On the host, all are 0.
#ifdef __HIP_DEVICE_COMPILE__
#define __LANEWISE_ON_DEVICE 1
#else
#define __LANEWISE_ON_DEVICE 0
#endif
#define __HIP_ARCH_HAS_GLOBAL_INT32_ATOMICS__ __LANEWISE_ON_DEVICE
#define __HIP_ARCH_HAS_GLOBAL_INT64_ATOMICS__ __LANEWISE_ON_DEVICE
#define __HIP_ARCH_HAS_GLOBAL_FLOAT_ATOMIC_EXCH__ __LANEWISE_ON_DEVICE
#define __HIP_ARCH_HAS_SHARED_INT32_ATOMICS__ __LANEWISE_ON_DEVICE
#define __HIP_ARCH_HAS_SHARED_INT64_ATOMICS__ __LANEWISE_ON_DEVICE
#define __HIP_ARCH_HAS_SHARED_FLOAT_ATOMIC_EXCH__ __LANEWISE_ON_DEVICE
#define __HIP_ARCH_HAS_FLOAT_ATOMIC_ADD__ __LANEWISE_ON_DEVICE
#define __HIP_ARCH_HAS_DOUBLES__ __LANEWISE_ON_DEVICE
#define __HIP_ARCH_HAS_WARP_VOTE__ __LANEWISE_ON_DEVICE
#define __HIP_ARCH_HAS_WARP_BALLOT__ __LANEWISE_ON_DEVICE
#define __HIP_ARCH_HAS_WARP_SHUFFLE__ __LANEWISE_ON_DEVICE
#define __HIP_ARCH_HAS_THREAD_FENCE_SYSTEM__ __LANEWISE_ON_DEVICE
#define __HIP_ARCH_HAS_3DGRID__ __LANEWISE_ON_DEVICE

__LANEWISE_DEVICE unsigned __lanewise_thread_rank() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
