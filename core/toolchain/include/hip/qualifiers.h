// Where functions run and variables live. In a file that is not compiled as HIP, these mean nothing.
#pragma once
#pragma clang system_header

#ifdef __HIP__
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((managed))
#else
#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __managed__
#endif

#define __forceinline__ inline __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))

// The most work-items in a workgroup, and optionally the fewest waves that a SIMD should hold.
#define __launch_bounds__(...) __LANEWISE_LAUNCH_BOUNDS(__VA_ARGS__, 1, )
#define __LANEWISE_LAUNCH_BOUNDS(workItems, waves, ...) \
  __attribute__((amdgpu_flat_work_group_size(1, workItems), amdgpu_waves_per_eu(waves)))
