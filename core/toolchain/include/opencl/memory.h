// Loads and stores of vectors and halves, and copies by a whole workgroup.
#pragma once
#pragma clang system_header

#include <opencl/base.h>
#include <opencl/work_items.h>

// `stride` is the number of elements that one unit of the offset stands for.
#define __LANEWISE_LOAD(Space, name, T, N, Stored, stride)                      \
  __LANEWISE_BUILT_IN T##N name(size_t offset, const Space Stored *elements)    \
      __LANEWISE_BY_ELEMENT(T, N, elements[offset * (stride) + i])
#define __LANEWISE_STORE(Space, name, T, N, Stored, stride)                        \
  __LANEWISE_BUILT_IN void name(T##N value, size_t offset, Space Stored *elements) { \
    __LANEWISE_FOR(N, elements[offset * (stride) + i] = value[i])                  \
  }

#define __LANEWISE_TRANSFERS(N, T)                                    \
  __LANEWISE_READABLE_SPACES(__LANEWISE_LOAD, vload##N, T, N, T, N)   \
  __LANEWISE_WRITABLE_SPACES(__LANEWISE_STORE, vstore##N, T, N, T, N)
#define __LANEWISE_TRANSFERS_OF_TYPE(T, ...) __LANEWISE_WIDTHS(__LANEWISE_TRANSFERS, T)
__LANEWISE_TYPES(__LANEWISE_TRANSFERS_OF_TYPE)

#define __LANEWISE_HALF_STORES(N, T, suffix)                                                \
  __LANEWISE_WRITABLE_SPACES(__LANEWISE_STORE, vstore_half##N##suffix, T, N, half, N)       \
  __LANEWISE_WRITABLE_SPACES(__LANEWISE_STORE, vstorea_half##N##suffix, T, N, half, N + (N == 3))
#define __LANEWISE_HALF_TRANSFERS(N, ...)                                                   \
  __LANEWISE_READABLE_SPACES(__LANEWISE_LOAD, vload_half##N, float, N, half, N)             \
  __LANEWISE_READABLE_SPACES(__LANEWISE_LOAD, vloada_half##N, float, N, half, N + (N == 3)) \
  __LANEWISE_HALF_STORES(N, float, ) __LANEWISE_HALF_STORES(N, float, _rte)                 \
  __LANEWISE_HALF_STORES(N, double, ) __LANEWISE_HALF_STORES(N, double, _rte)
__LANEWISE_WIDTHS(__LANEWISE_HALF_TRANSFERS)

#define __LANEWISE_HALF_LOAD(Space, ...) \
  __LANEWISE_BUILT_IN float vload_half(size_t offset, const Space half *elements) { return elements[offset]; }
#define __LANEWISE_HALF_STORE(Space, name, T) \
  __LANEWISE_BUILT_IN void name(T value, size_t offset, Space half *elements) { elements[offset] = value; }
__LANEWISE_READABLE_SPACES(__LANEWISE_HALF_LOAD)
__LANEWISE_WRITABLE_SPACES(__LANEWISE_HALF_STORE, vstore_half, float)
__LANEWISE_WRITABLE_SPACES(__LANEWISE_HALF_STORE, vstore_half, double)
__LANEWISE_WRITABLE_SPACES(__LANEWISE_HALF_STORE, vstore_half_rte, float)
__LANEWISE_WRITABLE_SPACES(__LANEWISE_HALF_STORE, vstore_half_rte, double)

// The work-items share a copy and make it at once, so waiting for it is a barrier.
#define __LANEWISE_COPY(T, To, From, toStride, fromStride)                                                         \
  __LANEWISE_BUILT_IN event_t async_work_group_strided_copy(To T *to, const From T *from, size_t count,            \
                                                            size_t stride, event_t event) {                        \
    for (size_t i = get_local_linear_id(); i < count; i += __lanewise_group_size()) {                              \
      to[i * toStride] = from[i * fromStride];                                                                     \
    }                                                                                                              \
    return event;                                                                                                  \
  }                                                                                                                \
  __LANEWISE_BUILT_IN event_t async_work_group_copy(To T *to, const From T *from, size_t count, event_t event) {   \
    return async_work_group_strided_copy(to, from, count, 1, event);                                               \
  }
#define __LANEWISE_COPIES(N, T) \
  __LANEWISE_COPY(T##N, __local, __global, 1, stride) __LANEWISE_COPY(T##N, __global, __local, stride, 1)
#define __LANEWISE_COPIES_OF_TYPE(T, ...) __LANEWISE_SHAPES(__LANEWISE_COPIES, T)
__LANEWISE_TYPES(__LANEWISE_COPIES_OF_TYPE)

__LANEWISE_BUILT_IN void wait_group_events(int count, __private event_t *events) { barrier(CLK_LOCAL_MEM_FENCE); }
__LANEWISE_BUILT_IN void prefetch(const __global void *elements, size_t count) {}
