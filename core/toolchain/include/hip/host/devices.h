// There is one device, number 0.
#pragma once
#pragma clang system_header

#include <hip/hip_version.h>
#include <hip/host/call.h>

typedef int hipDevice_t;
typedef struct ihipCtx_t *hipCtx_t;

struct hipUUID {
  char bytes[16];
};

struct hipDeviceArch_t {
  unsigned hasGlobalInt32Atomics : 1, hasGlobalFloatAtomicExch : 1, hasSharedInt32Atomics : 1,
      hasSharedFloatAtomicExch : 1, hasFloatAtomicAdd : 1, hasGlobalInt64Atomics : 1, hasSharedInt64Atomics : 1,
      hasDoubles : 1, hasWarpVote : 1, hasWarpBallot : 1, hasWarpShuffle : 1, hasFunnelShift : 1,
      hasThreadFenceSystem : 1, hasSyncThreadsExt : 1, hasSurfaceFuncs : 1, has3dGrid : 1, hasDynamicParallelism : 1;
};

struct hipDeviceProp_t {
  char name[256], gcnArchName[256];
  hipUUID uuid;
  hipDeviceArch_t arch;
  size_t totalGlobalMem, totalConstMem, memPitch, textureAlignment, texturePitchAlignment;
  size_t sharedMemPerBlock, sharedMemPerBlockOptin, sharedMemPerMultiprocessor, maxSharedMemoryPerMultiProcessor;
  size_t reservedSharedMemPerBlock;
  int major, minor, asicRevision, warpSize, multiProcessorCount, regsPerBlock, regsPerMultiprocessor;
  int maxThreadsPerBlock, maxThreadsPerMultiProcessor, maxBlocksPerMultiProcessor, maxThreadsDim[3], maxGridSize[3];
  int clockRate, clockInstructionRate, memoryClockRate, memoryBusWidth, l2CacheSize;
  int maxTexture1D, maxTexture1DLinear, maxTexture2D[2], maxTexture3D[3];
  int pciBusID, pciDeviceID, pciDomainID, isMultiGpuBoard, integrated, isLargeBar, ECCEnabled, tccDriver;
  int computeMode, concurrentKernels, deviceOverlap, asyncEngineCount, kernelExecTimeoutEnabled;
  int canMapHostMemory, unifiedAddressing, managedMemory, concurrentManagedAccess, pageableMemoryAccess;
  int hostRegisterSupported, hostNativeAtomicSupported, memoryPoolsSupported, streamPrioritiesSupported;
  int cooperativeLaunch, cooperativeMultiDeviceLaunch;
};

/** Each attribute's value, in terms of the properties `p`. */
#define __LANEWISE_ATTRIBUTES(X)                                          \
  X(AsicRevision, p.asicRevision)                                         \
  X(AsyncEngineCount, p.asyncEngineCount)                                 \
  X(CanMapHostMemory, p.canMapHostMemory)                                 \
  X(ClockInstructionRate, p.clockInstructionRate)                         \
  X(ClockRate, p.clockRate)                                               \
  X(ComputeCapabilityMajor, p.major)                                      \
  X(ComputeCapabilityMinor, p.minor)                                      \
  X(ComputeMode, p.computeMode)                                           \
  X(ConcurrentKernels, p.concurrentKernels)                               \
  X(ConcurrentManagedAccess, p.concurrentManagedAccess)                   \
  X(CooperativeLaunch, p.cooperativeLaunch)                               \
  X(CooperativeMultiDeviceLaunch, p.cooperativeMultiDeviceLaunch)         \
  X(EccEnabled, p.ECCEnabled)                                             \
  X(HostNativeAtomicSupported, p.hostNativeAtomicSupported)               \
  X(HostRegisterSupported, p.hostRegisterSupported)                       \
  X(ImageSupport, 0)                                                      \
  X(Integrated, p.integrated)                                             \
  X(IsLargeBar, p.isLargeBar)                                             \
  X(IsMultiGpuBoard, p.isMultiGpuBoard)                                   \
  X(KernelExecTimeout, p.kernelExecTimeoutEnabled)                        \
  X(L2CacheSize, p.l2CacheSize)                                           \
  X(ManagedMemory, p.managedMemory)                                       \
  X(MaxBlockDimX, p.maxThreadsDim[0])                                     \
  X(MaxBlockDimY, p.maxThreadsDim[1])                                     \
  X(MaxBlockDimZ, p.maxThreadsDim[2])                                     \
  X(MaxBlocksPerMultiProcessor, p.maxBlocksPerMultiProcessor)             \
  X(MaxGridDimX, p.maxGridSize[0])                                        \
  X(MaxGridDimY, p.maxGridSize[1])                                        \
  X(MaxGridDimZ, p.maxGridSize[2])                                        \
  X(MaxPitch, p.memPitch)                                                 \
  X(MaxRegistersPerBlock, p.regsPerBlock)                                 \
  X(MaxRegistersPerMultiprocessor, p.regsPerMultiprocessor)               \
  X(MaxSharedMemoryPerBlock, p.sharedMemPerBlock)                         \
  X(MaxSharedMemoryPerMultiprocessor, p.maxSharedMemoryPerMultiProcessor) \
  X(MaxThreadsPerBlock, p.maxThreadsPerBlock)                             \
  X(MaxThreadsPerMultiProcessor, p.maxThreadsPerMultiProcessor)           \
  X(MemoryBusWidth, p.memoryBusWidth)                                     \
  X(MemoryClockRate, p.memoryClockRate)                                   \
  X(MemoryPoolsSupported, p.memoryPoolsSupported)                         \
  X(MultiprocessorCount, p.multiProcessorCount)                           \
  X(PageableMemoryAccess, p.pageableMemoryAccess)                         \
  X(PciBusId, p.pciBusID)                                                 \
  X(PciDeviceId, p.pciDeviceID)                                           \
  X(PciDomainID, p.pciDomainID)                                           \
  X(PhysicalMultiProcessorCount, p.multiProcessorCount)                   \
  X(SharedMemPerBlockOptin, p.sharedMemPerBlockOptin)                     \
  X(SharedMemPerMultiprocessor, p.sharedMemPerMultiprocessor)             \
  X(StreamPrioritiesSupported, p.streamPrioritiesSupported)               \
  X(TextureAlignment, p.textureAlignment)                                 \
  X(TexturePitchAlignment, p.texturePitchAlignment)                       \
  X(TotalConstantMemory, p.totalConstMem)                                 \
  X(UnifiedAddressing, p.unifiedAddressing)                               \
  X(WallClockRate, 100000)                                                \
  X(WarpSize, p.warpSize)

enum hipDeviceAttribute_t : int {
#define __LANEWISE_ATTRIBUTE(name, value) hipDeviceAttribute##name,
  __LANEWISE_ATTRIBUTES(__LANEWISE_ATTRIBUTE)
#undef __LANEWISE_ATTRIBUTE
};

enum hipComputeMode : int {
  hipComputeModeDefault,
  hipComputeModeExclusive,
  hipComputeModeProhibited,
  hipComputeModeExclusiveProcess,
};
enum hipFuncCache_t : int {
  hipFuncCachePreferNone,
  hipFuncCachePreferShared,
  hipFuncCachePreferL1,
  hipFuncCachePreferEqual,
};
enum hipLimit_t : int { hipLimitStackSize, hipLimitPrintfFifoSize, hipLimitMallocHeapSize };

#define hipDeviceScheduleAuto 0
#define hipDeviceScheduleSpin 1
#define hipDeviceScheduleYield 2
#define hipDeviceScheduleBlockingSync 4
#define hipDeviceMapHost 8

hipError_t hipGetDeviceProperties(hipDeviceProp_t *properties, int device);
hipError_t hipDeviceGetAttribute(int *value, hipDeviceAttribute_t attribute, int device);
hipError_t hipDeviceGetName(char *name, int length, hipDevice_t device);

inline hipError_t hipInit(unsigned) { return hipSuccess; }
inline hipError_t hipDriverGetVersion(int *version) { return __lanewise::give(version, HIP_VERSION); }
inline hipError_t hipRuntimeGetVersion(int *version) { return __lanewise::give(version, HIP_VERSION); }
inline hipError_t hipGetDeviceCount(int *count) { return __lanewise::give(count, 1); }
inline hipError_t hipGetDevice(int *device) { return __lanewise::give(device, 0); }
inline hipError_t hipChooseDevice(int *device, const hipDeviceProp_t *) { return hipGetDevice(device); }
inline hipError_t hipSetDevice(int device) { return __lanewise::record(device ? hipErrorInvalidDevice : hipSuccess); }
inline hipError_t hipDeviceGet(hipDevice_t *device, int ordinal) {
  return ordinal ? hipSetDevice(ordinal) : hipGetDevice(device);
}
inline hipError_t hipDeviceTotalMem(size_t *bytes, hipDevice_t device) {
  return device ? hipSetDevice(device) : __lanewise::call("hipMemGetInfo", nullptr, bytes);
}
inline hipError_t hipDeviceComputeCapability(int *major, int *minor, hipDevice_t device) {
  if (hipError_t error = hipDeviceGetAttribute(major, hipDeviceAttributeComputeCapabilityMajor, device)) return error;
  return hipDeviceGetAttribute(minor, hipDeviceAttributeComputeCapabilityMinor, device);
}

inline hipError_t hipDeviceSynchronize() { return hipSuccess; }
inline hipError_t hipDeviceReset() { return __lanewise::call("hipDeviceReset"); }
inline hipError_t hipDeviceSetLimit(hipLimit_t limit, size_t value) {
  return limit == hipLimitStackSize ? __lanewise::call("setStackSize", value) : hipSuccess;
}
inline hipError_t hipDeviceGetLimit(size_t *value, hipLimit_t limit) {
  if (limit == hipLimitStackSize) return __lanewise::call("getStackSize", value);
  return __lanewise::record(hipErrorUnsupportedLimit);
}

// These only tune a real device.
inline hipError_t hipSetDeviceFlags(unsigned) { return hipSuccess; }
inline hipError_t hipDeviceSetCacheConfig(hipFuncCache_t) { return hipSuccess; }
inline hipError_t hipProfilerStart() { return hipSuccess; }
inline hipError_t hipProfilerStop() { return hipSuccess; }

inline hipError_t hipDeviceCanAccessPeer(int *canAccess, int device, int peer) {
  return device || peer ? __lanewise::record(hipErrorInvalidDevice) : __lanewise::give(canAccess, 0);
}
inline hipError_t hipDeviceEnablePeerAccess(int, unsigned) { return __lanewise::record(hipErrorInvalidDevice); }
inline hipError_t hipDeviceDisablePeerAccess(int) { return __lanewise::record(hipErrorInvalidDevice); }

// All contexts are the device's one.
inline hipError_t hipCtxGetCurrent(hipCtx_t *context) { return __lanewise::give(context, hipCtx_t(1)); }
inline hipError_t hipCtxCreate(hipCtx_t *context, unsigned, hipDevice_t device) {
  return device ? hipSetDevice(device) : hipCtxGetCurrent(context);
}
inline hipError_t hipDevicePrimaryCtxRetain(hipCtx_t *context, hipDevice_t device) {
  return hipCtxCreate(context, 0, device);
}
inline hipError_t hipDevicePrimaryCtxRelease(hipDevice_t device) { return hipSetDevice(device); }
inline hipError_t hipCtxSetCurrent(hipCtx_t) { return hipSuccess; }
inline hipError_t hipCtxSynchronize() { return hipSuccess; }
inline hipError_t hipCtxDestroy(hipCtx_t) { return hipSuccess; }
