// Barriers and fences.
#pragma once
#pragma clang system_header

#include <hip/device/atomics.h>

__LANEWISE_DEVICE void __threadfence_block() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup"); }
__LANEWISE_DEVICE void __threadfence() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent"); }
__LANEWISE_DEVICE void __threadfence_system() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, ""); }

__LANEWISE_DEVICE void __syncthreads() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

__LANEWISE_DEVICE void __syncwarp(unsigned long long = ~0ull) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

// Every lane clears the count, since the first ones may have returned.
__LANEWISE_DEVICE int __syncthreads_count(int predicate) {
  __shared__ __attribute__((nodebug)) int count;
  atomicExch_block(&count, 0);
  __syncthreads();
  atomicAdd_block(&count, predicate != 0);
  __syncthreads();
  const int result = count;
  __syncthreads();
  return result;
}

__LANEWISE_DEVICE int __syncthreads_or(int predicate) { return __syncthreads_count(predicate) != 0; }
__LANEWISE_DEVICE int __syncthreads_and(int predicate) { return __syncthreads_count(!predicate) == 0; }
