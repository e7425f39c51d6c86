// Atomic functions: those of OpenCL 1, which are relaxed, and those that OpenCL 2 took from C.
#pragma once
#pragma clang system_header

#include <opencl/base.h>

#define __LANEWISE_ATOMIC(Space, T, name, builtin) \
  __LANEWISE_BUILT_IN T name(volatile Space T *address, T value) { return builtin(address, value, __ATOMIC_RELAXED); }

#define __LANEWISE_ATOMICS_IN(Space, T, prefix)                                                    \
  __LANEWISE_ATOMIC(Space, T, prefix##add, __atomic_fetch_add)                                     \
  __LANEWISE_ATOMIC(Space, T, prefix##sub, __atomic_fetch_sub)                                     \
  __LANEWISE_ATOMIC(Space, T, prefix##min, __atomic_fetch_min)                                     \
  __LANEWISE_ATOMIC(Space, T, prefix##max, __atomic_fetch_max)                                     \
  __LANEWISE_ATOMIC(Space, T, prefix##and, __atomic_fetch_and)                                     \
  __LANEWISE_ATOMIC(Space, T, prefix##or, __atomic_fetch_or)                                       \
  __LANEWISE_ATOMIC(Space, T, prefix##xor, __atomic_fetch_xor)                                     \
  __LANEWISE_ATOMIC(Space, T, prefix##xchg, __atomic_exchange_n)                                   \
  __LANEWISE_BUILT_IN T prefix##inc(volatile Space T *address) { return prefix##add(address, 1); } \
  __LANEWISE_BUILT_IN T prefix##dec(volatile Space T *address) { return prefix##sub(address, 1); } \
  __LANEWISE_BUILT_IN T prefix##cmpxchg(volatile Space T *address, T expected, T value) {          \
    return __sync_val_compare_and_swap(address, expected, value);                                  \
  }
#define __LANEWISE_ATOMICS(Space, ...)                                                      \
  __LANEWISE_ATOMICS_IN(Space, int, atomic_) __LANEWISE_ATOMICS_IN(Space, uint, atomic_)    \
  __LANEWISE_ATOMICS_IN(Space, int, atom_) __LANEWISE_ATOMICS_IN(Space, uint, atom_)        \
  __LANEWISE_ATOMICS_IN(Space, long, atom_) __LANEWISE_ATOMICS_IN(Space, ulong, atom_)      \
  __LANEWISE_BUILT_IN float atomic_xchg(volatile Space float *address, float value) {       \
    return as_float(atomic_xchg((volatile Space int *)address, as_int(value)));             \
  }

__LANEWISE_WRITABLE_SPACES(__LANEWISE_ATOMICS)

#if __OPENCL_C_VERSION__ >= 200
// Clang's own functions take every argument, so these add what is left out.
#define __LANEWISE_DEFAULTS memory_order_seq_cst, memory_scope_device
#define __LANEWISE_LOAD_IN(address, order, scope, ...) __opencl_atomic_load(address, order, scope)
#define __LANEWISE_CHANGE_IN(name, address, value, order, scope, ...) __opencl_##name(address, value, order, scope)
#define __LANEWISE_CHANGE(name, ...) __LANEWISE_CHANGE_IN(name, __VA_ARGS__, memory_scope_device)
#define __LANEWISE_COMPARE_IN(address, expected, value, success, failure, scope, ...) \
  __opencl_atomic_compare_exchange_strong(address, expected, value, success, failure, scope)

#define atomic_init(...) __opencl_atomic_init(__VA_ARGS__)
#define atomic_load_explicit(...) __LANEWISE_LOAD_IN(__VA_ARGS__, memory_scope_device)
#define atomic_load(...) __opencl_atomic_load(__VA_ARGS__, __LANEWISE_DEFAULTS)
#define atomic_store_explicit(...) __LANEWISE_CHANGE(atomic_store, __VA_ARGS__)
#define atomic_store(...) __opencl_atomic_store(__VA_ARGS__, __LANEWISE_DEFAULTS)
#define atomic_exchange_explicit(...) __LANEWISE_CHANGE(atomic_exchange, __VA_ARGS__)
#define atomic_exchange(...) __opencl_atomic_exchange(__VA_ARGS__, __LANEWISE_DEFAULTS)
#define atomic_fetch_add_explicit(...) __LANEWISE_CHANGE(atomic_fetch_add, __VA_ARGS__)
#define atomic_fetch_add(...) __opencl_atomic_fetch_add(__VA_ARGS__, __LANEWISE_DEFAULTS)
#define atomic_fetch_sub_explicit(...) __LANEWISE_CHANGE(atomic_fetch_sub, __VA_ARGS__)
#define atomic_fetch_sub(...) __opencl_atomic_fetch_sub(__VA_ARGS__, __LANEWISE_DEFAULTS)
#define atomic_fetch_min_explicit(...) __LANEWISE_CHANGE(atomic_fetch_min, __VA_ARGS__)
#define atomic_fetch_min(...) __opencl_atomic_fetch_min(__VA_ARGS__, __LANEWISE_DEFAULTS)
#define atomic_fetch_max_explicit(...) __LANEWISE_CHANGE(atomic_fetch_max, __VA_ARGS__)
#define atomic_fetch_max(...) __opencl_atomic_fetch_max(__VA_ARGS__, __LANEWISE_DEFAULTS)
#define atomic_fetch_and_explicit(...) __LANEWISE_CHANGE(atomic_fetch_and, __VA_ARGS__)
#define atomic_fetch_and(...) __opencl_atomic_fetch_and(__VA_ARGS__, __LANEWISE_DEFAULTS)
#define atomic_fetch_or_explicit(...) __LANEWISE_CHANGE(atomic_fetch_or, __VA_ARGS__)
#define atomic_fetch_or(...) __opencl_atomic_fetch_or(__VA_ARGS__, __LANEWISE_DEFAULTS)
#define atomic_fetch_xor_explicit(...) __LANEWISE_CHANGE(atomic_fetch_xor, __VA_ARGS__)
#define atomic_fetch_xor(...) __opencl_atomic_fetch_xor(__VA_ARGS__, __LANEWISE_DEFAULTS)
#define atomic_compare_exchange_strong_explicit(...) __LANEWISE_COMPARE_IN(__VA_ARGS__, memory_scope_device)
#define atomic_compare_exchange_strong(...) \
  __opencl_atomic_compare_exchange_strong(__VA_ARGS__, memory_order_seq_cst, __LANEWISE_DEFAULTS)
#define atomic_compare_exchange_weak_explicit atomic_compare_exchange_strong_explicit
#define atomic_compare_exchange_weak atomic_compare_exchange_strong

__LANEWISE_BUILT_IN void atomic_work_item_fence(cl_mem_fence_flags flags, memory_order order, memory_scope scope) {
  __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent");
}
#endif
