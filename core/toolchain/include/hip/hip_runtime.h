// HIP for the Lanewise simulator. Every HIP file is compiled with this header, whether it includes it or not.
#pragma clang system_header

#ifndef __LANEWISE_HIP_RUNTIME
#define __LANEWISE_HIP_RUNTIME

#include <hip/hip_runtime_api.h>
#include <hip/hip_vector_types.h>

#ifdef __HIP__
#include <hip/device/device.h>

// ROCm's header brings these in, and programs count on that.
#if __has_include(<memory>)
#include <array>
#include <memory>
#include <string>
#endif

#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define __LANEWISE_LAUNCH(kernel, grid, block, sharedBytes, stream, ...) \
  do {                                                                   \
    kernel<<<(grid), (block), (sharedBytes), (stream)>>>(__VA_ARGS__);   \
  } while (0)
// The parentheses keep together what HIP_KERNEL_NAME expands to.
#define hipLaunchKernelGGL(kernel, ...) __LANEWISE_LAUNCH((kernel), __VA_ARGS__)
#endif
#endif

// A program asks for this before its own #include, which is the second.
#if defined(HIP_TEMPLATE_KERNEL_LAUNCH) && defined(hipLaunchKernelGGL)
#undef hipLaunchKernelGGL
template <class... Arguments, class Kernel = void (*)(Arguments...)>
void hipLaunchKernelGGL(Kernel kernel, dim3 grid, dim3 block, uint32_t sharedBytes, hipStream_t stream,
                        Arguments... arguments) {
  kernel<<<grid, block, sharedBytes, stream>>>(arguments...);
}
#endif
