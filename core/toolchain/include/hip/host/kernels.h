// Launches, modules and occupancy.
#pragma once
#pragma clang system_header

#include <hip/host/devices.h>
#include <hip/host/memory.h>

typedef struct ihipModule_t *hipModule_t;
typedef struct ihipModuleSymbol_t *hipFunction_t;

#define HIP_LAUNCH_PARAM_BUFFER_POINTER ((void *)1)
#define HIP_LAUNCH_PARAM_BUFFER_SIZE ((void *)2)
#define HIP_LAUNCH_PARAM_END ((void *)3)

struct hipFuncAttributes {
  int binaryVersion, cacheModeCA, maxDynamicSharedSizeBytes, maxThreadsPerBlock, numRegs;
  int preferredShmemCarveout, ptxVersion;
  size_t constSizeBytes, localSizeBytes, sharedSizeBytes;
};

enum hipFuncAttribute : int {
  hipFuncAttributeMaxDynamicSharedMemorySize = 8,
  hipFuncAttributePreferredSharedMemoryCarveout,
};

enum hipFunction_attribute : int {
  HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
  HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES,
  HIP_FUNC_ATTRIBUTE_CONST_SIZE_BYTES,
  HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES,
  HIP_FUNC_ATTRIBUTE_NUM_REGS,
  HIP_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES = 8,
};

enum hipJitOption : int {};

namespace __lanewise {

/** The simulator knows a kernel by the address of its stub on the host, or by its handle in a module. */
struct Kernel {
  const void *key;
  Kernel(const void *key) : key(key) {}
  template <class... Parameters> Kernel(void (*stub)(Parameters...)) : key((const void *)stub) {}
};

} // namespace __lanewise

// Clang turns <<<>>> into calls of these.
extern "C" {
hipError_t __hipPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes = 0, hipStream_t stream = nullptr);
hipError_t hipLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **args, size_t sharedBytes = 0,
                           hipStream_t stream = nullptr);
}

/** Workgroups that wait for each other get their turns in any launch. */
inline hipError_t hipLaunchCooperativeKernel(__lanewise::Kernel kernel, dim3 grid, dim3 block, void **args,
                                             size_t sharedBytes = 0, hipStream_t stream = nullptr) {
  return hipLaunchKernel(kernel.key, grid, block, args, sharedBytes, stream);
}

hipError_t hipModuleLoad(hipModule_t *module, const char *path);
hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned gridX, unsigned gridY, unsigned gridZ,
                                 unsigned blockX, unsigned blockY, unsigned blockZ, unsigned sharedBytes,
                                 hipStream_t stream, void **args, void **extra);

inline hipError_t hipModuleLoadData(hipModule_t *module, const void *image) {
  return __lanewise::call("hipModuleLoadData", module, image);
}
inline hipError_t hipModuleLoadDataEx(hipModule_t *module, const void *image, unsigned, hipJitOption *, void **) {
  return hipModuleLoadData(module, image);
}
inline hipError_t hipModuleUnload(hipModule_t module) { return __lanewise::call("hipModuleUnload", module); }
inline hipError_t hipModuleGetFunction(hipFunction_t *function, hipModule_t module, const char *name) {
  return __lanewise::call("hipModuleGetFunction", function, module, name, __lanewise::length(name));
}
inline hipError_t hipModuleGetGlobal(hipDeviceptr_t *address, size_t *bytes, hipModule_t module, const char *name) {
  return __lanewise::call("hipModuleGetGlobal", address, bytes, module, name, __lanewise::length(name));
}
inline hipError_t hipGetFuncBySymbol(hipFunction_t *function, __lanewise::Kernel kernel) {
  return __lanewise::give(function, (hipFunction_t)kernel.key);
}

hipError_t hipFuncGetAttributes(hipFuncAttributes *attributes, __lanewise::Kernel kernel);
hipError_t hipFuncGetAttribute(int *value, hipFunction_attribute attribute, hipFunction_t function);

// A kernel may use all of the LDS without asking, and there is no cache to divide.
inline hipError_t hipFuncSetAttribute(__lanewise::Kernel, hipFuncAttribute, int) { return hipSuccess; }
inline hipError_t hipFuncSetCacheConfig(__lanewise::Kernel, hipFuncCache_t) { return hipSuccess; }

inline hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, __lanewise::Kernel kernel, int blockSize,
                                                               size_t sharedBytes) {
  return __lanewise::call("hipOccupancyMaxActiveBlocks", blocks, kernel.key, blockSize, sharedBytes);
}
inline hipError_t hipOccupancyMaxPotentialBlockSize(int *gridSize, int *blockSize, __lanewise::Kernel kernel,
                                                    size_t sharedBytes = 0, int sizeLimit = 0) {
  return __lanewise::call("hipOccupancyMaxPotentialBlockSize", gridSize, blockSize, kernel.key, sharedBytes, sizeLimit);
}
#define hipModuleOccupancyMaxActiveBlocksPerMultiprocessor hipOccupancyMaxActiveBlocksPerMultiprocessor
#define hipModuleOccupancyMaxPotentialBlockSize hipOccupancyMaxPotentialBlockSize
