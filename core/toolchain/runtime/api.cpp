// The HIP functions that do more on the host than pass their arguments on, and those that clang's own code calls.
#include <hip/hip_runtime_api.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

using __lanewise::call;
using __lanewise::give;
using __lanewise::length;
using __lanewise::record;

namespace {

struct Configuration {
  dim3 grid, block;
  size_t sharedBytes;
  hipStream_t stream;
};

/** What clang registers for a source file. The simulator has its code object, so the binary is only its path. */
struct FatBinary {
  uint32_t magic, version;
  const char *source;
};

thread_local hipError_t lastError = hipSuccess;

/** A launch's arguments are evaluated after its configuration, and may launch kernels themselves. */
constexpr size_t deepestNesting = 64;
thread_local Configuration configurations[deepestNesting];
thread_local size_t nesting;

hipError_t launch(const void *kernel, Configuration shape, void **args, void *packed, size_t packedBytes) {
  auto [grid, block, sharedBytes, stream] = shape;
  return call("hipLaunchKernel", kernel, grid.x, grid.y, grid.z, block.x, block.y, block.z, sharedBytes, stream, args,
              packed, packedBytes);
}

/** What is the same on all targets. The clocks and the bus are plausible figures, for programs that divide by them. */
void setCommonProperties(hipDeviceProp_t &p) {
  p.maxThreadsPerBlock = p.maxThreadsDim[0] = p.maxThreadsDim[1] = p.maxThreadsDim[2] = 1024;
  p.maxGridSize[0] = INT_MAX;
  p.maxGridSize[1] = p.maxGridSize[2] = 65536;
  p.totalConstMem = p.memPitch = INT_MAX;
  p.textureAlignment = p.texturePitchAlignment = __lanewise::pitchAlignment;
  p.clockRate = p.clockInstructionRate = p.memoryClockRate = 1000000;
  p.memoryBusWidth = 256;
  p.l2CacheSize = 4 << 20;
  p.canMapHostMemory = p.unifiedAddressing = p.managedMemory = p.hostRegisterSupported = p.cooperativeLaunch = 1;
  hipDeviceArch_t &arch = p.arch;
  arch.hasGlobalInt32Atomics = arch.hasGlobalInt64Atomics = arch.hasGlobalFloatAtomicExch = arch.hasFloatAtomicAdd = 1;
  arch.hasSharedInt32Atomics = arch.hasSharedInt64Atomics = arch.hasSharedFloatAtomicExch = 1;
  arch.hasWarpVote = arch.hasWarpBallot = arch.hasWarpShuffle = 1;
  arch.hasDoubles = arch.hasThreadFenceSystem = arch.has3dGrid = 1;
}

} // namespace

hipError_t __lanewise::record(hipError_t error) { return error == hipSuccess ? error : lastError = error; }

hipError_t hipPeekAtLastError() { return lastError; }

hipError_t hipGetLastError() {
  hipError_t error = lastError;
  lastError = hipSuccess;
  return error;
}

const char *hipGetErrorName(hipError_t error) {
#define NAME(name, code, text) \
  if (error == name) return #name;
  __LANEWISE_ERRORS(NAME)
  return "hipErrorUnknown";
}

const char *hipGetErrorString(hipError_t error) {
#define TEXT(name, code, text) \
  if (error == name) return text;
  __LANEWISE_ERRORS(TEXT)
  return "unknown error";
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t *properties, int device) {
  if (hipError_t error = device ? hipSetDevice(device) : give(properties, hipDeviceProp_t{})) return error;
  hipDeviceProp_t &p = *properties;
  setCommonProperties(p);
  hipError_t error = call("hipGetDeviceProperties", p.gcnArchName, &p.major, &p.minor, &p.warpSize,
                          &p.multiProcessorCount, &p.maxThreadsPerMultiProcessor, &p.regsPerMultiprocessor,
                          &p.sharedMemPerBlock, &p.sharedMemPerMultiprocessor, &p.totalGlobalMem);
  if (error) return error;
  snprintf(p.name, sizeof p.name, "Lanewise simulator of %.200s", p.gcnArchName);
  p.maxBlocksPerMultiProcessor = p.maxThreadsPerMultiProcessor / p.warpSize;
  p.regsPerBlock = p.regsPerMultiprocessor;
  p.sharedMemPerBlockOptin = p.sharedMemPerBlock;
  p.maxSharedMemoryPerMultiProcessor = p.sharedMemPerMultiprocessor;
  return hipSuccess;
}

hipError_t hipDeviceGetAttribute(int *value, hipDeviceAttribute_t attribute, int device) {
  hipDeviceProp_t p;
  if (hipError_t error = hipGetDeviceProperties(&p, device)) return error;
#define VALUE(name, expression) \
  if (attribute == hipDeviceAttribute##name) return give(value, expression);
  __LANEWISE_ATTRIBUTES(VALUE)
  return record(hipErrorInvalidValue);
}

hipError_t hipDeviceGetName(char *name, int length, hipDevice_t device) {
  if (!name || length <= 0) return record(hipErrorInvalidValue);
  hipDeviceProp_t properties;
  if (hipError_t error = hipGetDeviceProperties(&properties, device)) return error;
  snprintf(name, length, "%s", properties.name);
  return hipSuccess;
}

hipError_t hipFuncGetAttributes(hipFuncAttributes *attributes, __lanewise::Kernel kernel) {
  if (hipError_t error = give(attributes, hipFuncAttributes{})) return error;
  hipFuncAttributes &a = *attributes;
  return call("hipFuncGetAttributes", kernel.key, &a.maxThreadsPerBlock, &a.numRegs, &a.maxDynamicSharedSizeBytes,
              &a.sharedSizeBytes, &a.localSizeBytes);
}

hipError_t hipFuncGetAttribute(int *value, hipFunction_attribute attribute, hipFunction_t function) {
  hipFuncAttributes all;
  if (hipError_t error = hipFuncGetAttributes(&all, function)) return error;
  switch (attribute) {
  case HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK: return give(value, all.maxThreadsPerBlock);
  case HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES: return give(value, all.sharedSizeBytes);
  case HIP_FUNC_ATTRIBUTE_CONST_SIZE_BYTES: return give(value, all.constSizeBytes);
  case HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES: return give(value, all.localSizeBytes);
  case HIP_FUNC_ATTRIBUTE_NUM_REGS: return give(value, all.numRegs);
  case HIP_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES: return give(value, all.maxDynamicSharedSizeBytes);
  }
  return record(hipErrorInvalidValue);
}

hipError_t hipModuleLoad(hipModule_t *module, const char *path) {
  // Only this process knows its working directory.
  char absolute[PATH_MAX];
  if (!path) return record(hipErrorInvalidValue);
  if (!realpath(path, absolute)) return record(hipErrorFileNotFound);
  return call("hipModuleLoad", module, absolute, length(absolute));
}

hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned gridX, unsigned gridY, unsigned gridZ,
                                 unsigned blockX, unsigned blockY, unsigned blockZ, unsigned sharedBytes,
                                 hipStream_t stream, void **args, void **extra) {
  void *packed = nullptr;
  size_t packedBytes = 0;
  for (; extra && *extra != HIP_LAUNCH_PARAM_END; extra += 2) {
    if (extra[0] == HIP_LAUNCH_PARAM_BUFFER_POINTER) packed = extra[1];
    else if (extra[0] == HIP_LAUNCH_PARAM_BUFFER_SIZE && extra[1]) packedBytes = *static_cast<uint32_t *>(extra[1]);
    else return record(hipErrorInvalidValue);
  }
  if (args && packed) return record(hipErrorInvalidValue);
  Configuration shape = {{gridX, gridY, gridZ}, {blockX, blockY, blockZ}, sharedBytes, stream};
  return launch(function, shape, args, packed, packedBytes);
}

extern "C" {

hipError_t hipLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **args, size_t sharedBytes,
                           hipStream_t stream) {
  return launch(kernel, {grid, block, sharedBytes, stream}, args, nullptr, 0);
}

hipError_t __hipPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes, hipStream_t stream) {
  if (nesting == deepestNesting) return __lanewise::lack("launches nested this deeply in each other's arguments");
  configurations[nesting++] = {grid, block, sharedBytes, stream};
  return hipSuccess;
}

hipError_t __hipPopCallConfiguration(dim3 *grid, dim3 *block, size_t *sharedBytes, hipStream_t *stream) {
  Configuration latest = nesting > 0 ? configurations[--nesting] : Configuration{0, 0, 0, nullptr};
  *grid = latest.grid;
  *block = latest.block;
  *sharedBytes = latest.sharedBytes;
  *stream = latest.stream;
  return hipSuccess;
}

hipModule_t __hipRegisterFatBinary(const FatBinary *binary) {
  hipModule_t module = nullptr;
  call("registerSource", &module, binary->source, length(binary->source));
  return module;
}

void __hipUnregisterFatBinary(hipModule_t) {}

void __hipRegisterFunction(hipModule_t module, const void *stub, const char *name) {
  call("registerKernel", module, stub, name, length(name));
}

void __hipRegisterVar(hipModule_t module, const void *shadow, const char *name) {
  call("registerVariable", module, shadow, name, length(name));
}

/** Both sides reach a managed variable through a pointer of its name. */
void __hipRegisterManagedVar(hipModule_t module, void **pointer, const void *initial, const char *name, size_t bytes) {
  call("registerManagedVariable", module, pointer, name, length(name), bytes);
  memcpy(*pointer, initial, bytes);
}

} // extern "C"
