// Allocating, copying and filling.
#pragma once
#pragma clang system_header

#include <hip/host/streams.h>

typedef void *hipDeviceptr_t;

/** Addresses tell where memory lies, so a copy's kind is not needed. */
enum hipMemcpyKind : int {
  hipMemcpyHostToHost,
  hipMemcpyHostToDevice,
  hipMemcpyDeviceToHost,
  hipMemcpyDeviceToDevice,
  hipMemcpyDefault,
  hipMemcpyDeviceToDeviceNoCU = 1024,
};

enum hipMemoryType : int { hipMemoryTypeUnregistered, hipMemoryTypeHost, hipMemoryTypeDevice, hipMemoryTypeManaged };

enum hipMemoryAdvise : int {
  hipMemAdviseSetReadMostly = 1,
  hipMemAdviseUnsetReadMostly,
  hipMemAdviseSetPreferredLocation,
  hipMemAdviseUnsetPreferredLocation,
  hipMemAdviseSetAccessedBy,
  hipMemAdviseUnsetAccessedBy,
  hipMemAdviseSetCoarseGrain = 100,
  hipMemAdviseUnsetCoarseGrain,
};

struct hipPointerAttribute_t {
  hipMemoryType type;
  int device;
  void *devicePointer;
  void *hostPointer;
  int isManaged;
  unsigned allocationFlags;
};

struct hipExtent {
  size_t width, height, depth;
};

struct hipPos {
  size_t x, y, z;
};

struct hipPitchedPtr {
  void *ptr;
  size_t pitch, xsize, ysize;
};

struct hipMemcpy3DParms {
  hipPos srcPos;
  hipPitchedPtr srcPtr;
  hipPos dstPos;
  hipPitchedPtr dstPtr;
  hipExtent extent;
  hipMemcpyKind kind;
};

inline hipExtent make_hipExtent(size_t width, size_t height, size_t depth) { return {width, height, depth}; }
inline hipPos make_hipPos(size_t x, size_t y, size_t z) { return {x, y, z}; }
inline hipPitchedPtr make_hipPitchedPtr(void *pointer, size_t pitch, size_t width, size_t height) {
  return {pointer, pitch, width, height};
}

#define hipHostMallocDefault 0
#define hipHostMallocPortable 1
#define hipHostMallocMapped 2
#define hipHostMallocWriteCombined 4
#define hipHostMallocNumaUser 0x20000000
#define hipHostMallocCoherent 0x40000000
#define hipHostMallocNonCoherent 0x80000000
#define hipHostAllocDefault hipHostMallocDefault
#define hipHostAllocPortable hipHostMallocPortable
#define hipHostAllocMapped hipHostMallocMapped
#define hipHostAllocWriteCombined hipHostMallocWriteCombined
#define hipHostRegisterDefault 0
#define hipHostRegisterPortable 1
#define hipHostRegisterMapped 2
#define hipHostRegisterReadOnly 8
#define hipDeviceMallocDefault 0
#define hipDeviceMallocFinegrained 1
#define hipDeviceMallocUncached 3
#define hipMemAttachGlobal 1
#define hipMemAttachHost 2
#define hipMemAttachSingle 4
#define hipCpuDeviceId (-1)

namespace __lanewise {

constexpr size_t pitchAlignment = 256;

inline hipError_t allocate(const char *function, void *result, size_t bytes, Site site) {
  return call(function, result, bytes, site.file, length(site.file), site.line);
}

inline hipError_t allocateRows(void *result, size_t *pitch, size_t width, size_t rows, Site site) {
  if (hipError_t error = give(pitch, (width + pitchAlignment - 1) / pitchAlignment * pitchAlignment)) return error;
  size_t bytes;
  if (*pitch < width || __builtin_mul_overflow(*pitch, rows, &bytes)) return record(hipErrorOutOfMemory);
  return allocate("hipMalloc", result, bytes, site);
}

inline char *corner(hipPitchedPtr block, hipPos at, size_t slice) {
  return static_cast<char *>(block.ptr) + ((at.z + slice) * block.ysize + at.y) * block.pitch + at.x;
}

} // namespace __lanewise

// Each allocator takes any T**. The plain overload is for arguments such as nullptr, from which no T can be deduced.
#define __LANEWISE_ALLOCATOR(name, function, ...)                                                   \
  inline hipError_t name(void **pointer, size_t bytes, ##__VA_ARGS__, __LANEWISE_CALLER) {          \
    return __lanewise::allocate(function, pointer, bytes, site);                                    \
  }                                                                                                 \
  template <class T> hipError_t name(T **pointer, size_t bytes, ##__VA_ARGS__, __LANEWISE_CALLER) { \
    return __lanewise::allocate(function, (void *)pointer, bytes, site);                            \
  }

__LANEWISE_ALLOCATOR(hipMalloc, "hipMalloc")
__LANEWISE_ALLOCATOR(hipMallocAsync, "hipMalloc", hipStream_t)
__LANEWISE_ALLOCATOR(hipExtMallocWithFlags, "hipMalloc", unsigned)
__LANEWISE_ALLOCATOR(hipHostMalloc, "hipHostMalloc", unsigned = hipHostMallocDefault)
__LANEWISE_ALLOCATOR(hipHostAlloc, "hipHostMalloc", unsigned = hipHostAllocDefault)
__LANEWISE_ALLOCATOR(hipMallocHost, "hipHostMalloc")
__LANEWISE_ALLOCATOR(hipMemAllocHost, "hipHostMalloc")
__LANEWISE_ALLOCATOR(hipMallocManaged, "hipMallocManaged", unsigned = hipMemAttachGlobal)

template <class T>
hipError_t hipMallocPitch(T **pointer, size_t *pitch, size_t width, size_t height, __LANEWISE_CALLER) {
  return __lanewise::allocateRows(pointer, pitch, width, height, site);
}
inline hipError_t hipMemAllocPitch(hipDeviceptr_t *pointer, size_t *pitch, size_t width, size_t height, unsigned,
                                   __LANEWISE_CALLER) {
  return __lanewise::allocateRows(pointer, pitch, width, height, site);
}
inline hipError_t hipMalloc3D(hipPitchedPtr *block, hipExtent extent, __LANEWISE_CALLER) {
  if (hipError_t error = __lanewise::give(block, hipPitchedPtr{nullptr, 0, extent.width, extent.height})) return error;
  return __lanewise::allocateRows(&block->ptr, &block->pitch, extent.width, extent.height * extent.depth, site);
}

inline hipError_t hipFree(void *pointer) { return __lanewise::call("hipFree", pointer); }
inline hipError_t hipFreeAsync(void *pointer, hipStream_t) { return hipFree(pointer); }
inline hipError_t hipHostFree(void *pointer) { return __lanewise::call("hipHostFree", pointer); }
inline hipError_t hipFreeHost(void *pointer) { return hipHostFree(pointer); }

inline hipError_t hipHostRegister(void *pointer, size_t bytes, unsigned, __LANEWISE_CALLER) {
  return __lanewise::allocate("hipHostRegister", pointer, bytes, site);
}
inline hipError_t hipHostUnregister(void *pointer) { return __lanewise::call("hipHostUnregister", pointer); }
template <class T> hipError_t hipHostGetDevicePointer(T **result, void *pointer, unsigned) {
  return __lanewise::call("hipHostGetDevicePointer", result, pointer);
}

inline hipError_t hipMemGetInfo(size_t *free, size_t *total) { return __lanewise::call("hipMemGetInfo", free, total); }
inline hipError_t hipMemGetAddressRange(hipDeviceptr_t *base, size_t *bytes, hipDeviceptr_t pointer) {
  return __lanewise::call("hipMemGetAddressRange", base, bytes, pointer);
}
inline hipError_t hipPointerGetAttributes(hipPointerAttribute_t *result, const void *pointer) {
  if (hipError_t error = __lanewise::give(result, hipPointerAttribute_t{})) return error;
  hipError_t error =
      __lanewise::call("hipPointerGetAttributes", &result->type, &result->devicePointer, &result->hostPointer, pointer);
  result->isManaged = result->type == hipMemoryTypeManaged;
  return error;
}

// These only say where pages had best lie.
inline hipError_t hipMemPrefetchAsync(const void *, size_t, int, hipStream_t = nullptr) { return hipSuccess; }
inline hipError_t hipMemAdvise(const void *, size_t, hipMemoryAdvise, int) { return hipSuccess; }
inline hipError_t hipStreamAttachMemAsync(hipStream_t, void *, size_t = 0, unsigned = 0) { return hipSuccess; }

inline hipError_t hipMemcpy2DAsync(void *to, size_t toPitch, const void *from, size_t fromPitch, size_t width,
                                   size_t height, hipMemcpyKind kind, hipStream_t stream = nullptr) {
  if (width > toPitch || width > fromPitch) return __lanewise::record(hipErrorInvalidPitchValue);
  if (unsigned(kind) > hipMemcpyDefault && kind != hipMemcpyDeviceToDeviceNoCU)
    return __lanewise::record(hipErrorInvalidMemcpyDirection);
  return __lanewise::call("hipMemcpy", to, toPitch, from, fromPitch, width, height, stream);
}
inline hipError_t hipMemcpy2D(void *to, size_t toPitch, const void *from, size_t fromPitch, size_t width, size_t height,
                              hipMemcpyKind kind) {
  return hipMemcpy2DAsync(to, toPitch, from, fromPitch, width, height, kind);
}
inline hipError_t hipMemcpyAsync(void *to, const void *from, size_t bytes, hipMemcpyKind kind,
                                 hipStream_t stream = nullptr) {
  return hipMemcpy2DAsync(to, bytes, from, bytes, bytes, 1, kind, stream);
}
inline hipError_t hipMemcpy(void *to, const void *from, size_t bytes, hipMemcpyKind kind) {
  return hipMemcpyAsync(to, from, bytes, kind);
}
inline hipError_t hipMemcpyWithStream(void *to, const void *from, size_t bytes, hipMemcpyKind kind,
                                      hipStream_t stream) {
  return hipMemcpyAsync(to, from, bytes, kind, stream);
}
inline hipError_t hipMemcpyPeerAsync(void *to, int toDevice, const void *from, int fromDevice, size_t bytes,
                                     hipStream_t stream = nullptr) {
  if (toDevice != 0 || fromDevice != 0) return __lanewise::record(hipErrorInvalidDevice);
  return hipMemcpyAsync(to, from, bytes, hipMemcpyDefault, stream);
}
inline hipError_t hipMemcpyPeer(void *to, int toDevice, const void *from, int fromDevice, size_t bytes) {
  return hipMemcpyPeerAsync(to, toDevice, from, fromDevice, bytes);
}

#define __LANEWISE_DIRECTED_COPY(name)                                                          \
  inline hipError_t name##Async(void *to, const void *from, size_t bytes, hipStream_t stream) { \
    return hipMemcpyAsync(to, from, bytes, hipMemcpyDefault, stream);                           \
  }                                                                                             \
  inline hipError_t name(void *to, const void *from, size_t bytes) { return name##Async(to, from, bytes, nullptr); }

__LANEWISE_DIRECTED_COPY(hipMemcpyHtoD)
__LANEWISE_DIRECTED_COPY(hipMemcpyDtoH)
__LANEWISE_DIRECTED_COPY(hipMemcpyDtoD)

inline hipError_t hipMemcpy3DAsync(const hipMemcpy3DParms *copy, hipStream_t stream = nullptr) {
  if (!copy) return __lanewise::record(hipErrorInvalidValue);
  for (size_t slice = 0; slice < copy->extent.depth; slice++) {
    char *to = __lanewise::corner(copy->dstPtr, copy->dstPos, slice);
    char *from = __lanewise::corner(copy->srcPtr, copy->srcPos, slice);
    hipError_t error = hipMemcpy2DAsync(to, copy->dstPtr.pitch, from, copy->srcPtr.pitch, copy->extent.width,
                                        copy->extent.height, copy->kind, stream);
    if (error) return error;
  }
  return hipSuccess;
}
inline hipError_t hipMemcpy3D(const hipMemcpy3DParms *copy) { return hipMemcpy3DAsync(copy); }

#define __LANEWISE_FILL(name, Value, Element)                                                        \
  inline hipError_t name##Async(void *to, Value value, size_t count, hipStream_t stream = nullptr) { \
    return __lanewise::call("hipMemset", to, 0, Element(value), sizeof(Element), count, 1, stream);  \
  }                                                                                                  \
  inline hipError_t name(void *to, Value value, size_t count) { return name##Async(to, value, count); }

__LANEWISE_FILL(hipMemset, int, uint8_t)
__LANEWISE_FILL(hipMemsetD8, unsigned char, uint8_t)
__LANEWISE_FILL(hipMemsetD16, unsigned short, uint16_t)
__LANEWISE_FILL(hipMemsetD32, int, uint32_t)

inline hipError_t hipMemset2DAsync(void *to, size_t pitch, int value, size_t width, size_t height,
                                   hipStream_t stream = nullptr) {
  if (width > pitch) return __lanewise::record(hipErrorInvalidValue);
  return __lanewise::call("hipMemset", to, pitch, uint8_t(value), 1, width, height, stream);
}
inline hipError_t hipMemset2D(void *to, size_t pitch, int value, size_t width, size_t height) {
  return hipMemset2DAsync(to, pitch, value, width, height);
}
inline hipError_t hipMemset3DAsync(hipPitchedPtr block, int value, hipExtent extent, hipStream_t stream = nullptr) {
  for (size_t slice = 0; slice < extent.depth; slice++) {
    char *to = __lanewise::corner(block, hipPos{}, slice);
    if (hipError_t error = hipMemset2DAsync(to, block.pitch, value, extent.width, extent.height, stream)) return error;
  }
  return hipSuccess;
}
inline hipError_t hipMemset3D(hipPitchedPtr block, int value, hipExtent extent) {
  return hipMemset3DAsync(block, value, extent);
}
