// What device code can use.
#pragma once
#pragma clang system_header

#include <hip/qualifiers.h>

// Clang's wrappers of <new> call these.
extern "C" __device__ void *malloc(size_t bytes);
extern "C" __device__ void free(void *pointer);

constexpr int warpSize = __LANEWISE_WAVE_SIZE;

#define __LANEWISE_AXIS(axis, value)                       \
  __declspec(property(get = __get_##axis)) unsigned axis; \
  __device__ __attribute__((always_inline, nodebug)) static unsigned __get_##axis() { return value; }

#define __LANEWISE_COORDINATE(name, X, Y, Z) \
  struct __lanewise_##name {                 \
    __LANEWISE_AXIS(x, X)                    \
    __LANEWISE_AXIS(y, Y)                    \
    __LANEWISE_AXIS(z, Z)                    \
  };                                         \
  extern const __device__ __attribute__((weak)) __lanewise_##name name;

#define __LANEWISE_BLOCK_COUNT(axis) \
  ((const __attribute__((address_space(4))) unsigned *)__builtin_amdgcn_implicitarg_ptr())[axis]

__LANEWISE_COORDINATE(threadIdx, __builtin_amdgcn_workitem_id_x(), __builtin_amdgcn_workitem_id_y(),
                      __builtin_amdgcn_workitem_id_z())
__LANEWISE_COORDINATE(blockIdx, __builtin_amdgcn_workgroup_id_x(), __builtin_amdgcn_workgroup_id_y(),
                      __builtin_amdgcn_workgroup_id_z())
__LANEWISE_COORDINATE(blockDim, __builtin_amdgcn_workgroup_size_x(), __builtin_amdgcn_workgroup_size_y(),
                      __builtin_amdgcn_workgroup_size_z())
__LANEWISE_COORDINATE(gridDim, __LANEWISE_BLOCK_COUNT(0), __LANEWISE_BLOCK_COUNT(1), __LANEWISE_BLOCK_COUNT(2))
