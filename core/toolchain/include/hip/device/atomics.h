// Atomic functions. They are relaxed, and hold across the device, or as their suffix says.
#pragma once
#pragma clang system_header

#include <hip/device/base.h>

#define __LANEWISE_ATOMIC(name, builtin, scope)                                            \
  template <class T> __LANEWISE_DEVICE T name(T *address, __lanewise::Given<T> value) {    \
    return builtin(address, value, __ATOMIC_RELAXED, scope);                               \
  }

#define __LANEWISE_ATOMICS(suffix, scope)                                                                        \
  __LANEWISE_ATOMIC(atomicAdd##suffix, __hip_atomic_fetch_add, scope)                                            \
  __LANEWISE_ATOMIC(atomicMin##suffix, __hip_atomic_fetch_min, scope)                                            \
  __LANEWISE_ATOMIC(atomicMax##suffix, __hip_atomic_fetch_max, scope)                                            \
  __LANEWISE_ATOMIC(atomicAnd##suffix, __hip_atomic_fetch_and, scope)                                            \
  __LANEWISE_ATOMIC(atomicOr##suffix, __hip_atomic_fetch_or, scope)                                              \
  __LANEWISE_ATOMIC(atomicXor##suffix, __hip_atomic_fetch_xor, scope)                                            \
  __LANEWISE_ATOMIC(atomicExch##suffix, __hip_atomic_exchange, scope)                                            \
  template <class T> __LANEWISE_DEVICE T atomicSub##suffix(T *address, __lanewise::Given<T> value) {             \
    return __hip_atomic_fetch_add(address, -value, __ATOMIC_RELAXED, scope);                                     \
  }                                                                                                              \
  template <class T>                                                                                             \
  __LANEWISE_DEVICE T atomicCAS##suffix(T *address, __lanewise::Given<T> expected, __lanewise::Given<T> value) { \
    __hip_atomic_compare_exchange_strong(address, &expected, value, __ATOMIC_RELAXED, __ATOMIC_RELAXED, scope);  \
    return expected;                                                                                             \
  }

__LANEWISE_ATOMICS(, __HIP_MEMORY_SCOPE_AGENT)
__LANEWISE_ATOMICS(_block, __HIP_MEMORY_SCOPE_WORKGROUP)
__LANEWISE_ATOMICS(_system, __HIP_MEMORY_SCOPE_SYSTEM)

// All memory here supports the hardware's float atomics, so safe and unsafe are the same.
__LANEWISE_ATOMIC(safeAtomicAdd, __hip_atomic_fetch_add, __HIP_MEMORY_SCOPE_AGENT)
__LANEWISE_ATOMIC(safeAtomicMin, __hip_atomic_fetch_min, __HIP_MEMORY_SCOPE_AGENT)
__LANEWISE_ATOMIC(safeAtomicMax, __hip_atomic_fetch_max, __HIP_MEMORY_SCOPE_AGENT)
__LANEWISE_ATOMIC(unsafeAtomicAdd, __hip_atomic_fetch_add, __HIP_MEMORY_SCOPE_AGENT)
__LANEWISE_ATOMIC(unsafeAtomicMin, __hip_atomic_fetch_min, __HIP_MEMORY_SCOPE_AGENT)
__LANEWISE_ATOMIC(unsafeAtomicMax, __hip_atomic_fetch_max, __HIP_MEMORY_SCOPE_AGENT)

__LANEWISE_DEVICE void atomicAddNoRet(float *address, float value) { atomicAdd(address, value); }

// These wrap around between 0 and the limit.
__LANEWISE_DEVICE unsigned atomicInc(unsigned *address, unsigned limit) {
  return __builtin_amdgcn_atomic_inc32(address, limit, __ATOMIC_RELAXED, "agent");
}
__LANEWISE_DEVICE unsigned atomicDec(unsigned *address, unsigned limit) {
  return __builtin_amdgcn_atomic_dec32(address, limit, __ATOMIC_RELAXED, "agent");
}
