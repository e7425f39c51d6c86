// Work-item functions, barriers and fences. A sub-group is a wave.
#pragma once
#pragma clang system_header

#include <lanewise/grid.h>
#include <opencl/base.h>

#define __LANEWISE_ON_AXIS(axis, builtin, otherwise) \
  ((size_t)((axis) == 0 ? builtin##_x() : (axis) == 1 ? builtin##_y() : (axis) == 2 ? builtin##_z() : otherwise))

#define __LANEWISE_LOCAL_ID(axis) __LANEWISE_ON_AXIS(axis, __builtin_amdgcn_workitem_id, 0u)
#define __LANEWISE_GROUP_ID(axis) __LANEWISE_ON_AXIS(axis, __builtin_amdgcn_workgroup_id, 0u)
#define __LANEWISE_LOCAL_SIZE(axis) __LANEWISE_ON_AXIS(axis, __builtin_amdgcn_workgroup_size, 1u)
#define __LANEWISE_GROUP_COUNT(axis)                      \
  ((size_t)((axis) == 0   ? __LANEWISE_GROUPS_ALONG(x, 0) \
            : (axis) == 1 ? __LANEWISE_GROUPS_ALONG(y, 1) \
            : (axis) == 2 ? __LANEWISE_GROUPS_ALONG(z, 2) \
                          : 1u))
#define __LANEWISE_GLOBAL_SIZE(axis) (__LANEWISE_GROUP_COUNT(axis) * __LANEWISE_LOCAL_SIZE(axis))
#define __LANEWISE_GLOBAL_ID(axis) \
  ((size_t)((uint)__LANEWISE_GROUP_ID(axis) * (uint)__LANEWISE_LOCAL_SIZE(axis) + (uint)__LANEWISE_LOCAL_ID(axis)))

__LANEWISE_BUILT_IN size_t get_local_id(uint axis) { return __LANEWISE_LOCAL_ID(axis); }
__LANEWISE_BUILT_IN size_t get_group_id(uint axis) { return __LANEWISE_GROUP_ID(axis); }
__LANEWISE_BUILT_IN size_t get_global_id(uint axis) { return __LANEWISE_GLOBAL_ID(axis); }
__LANEWISE_BUILT_IN size_t get_local_size(uint axis) { return __LANEWISE_LOCAL_SIZE(axis); }
__LANEWISE_BUILT_IN size_t get_num_groups(uint axis) { return __LANEWISE_GROUP_COUNT(axis); }
__LANEWISE_BUILT_IN size_t get_global_size(uint axis) { return __LANEWISE_GLOBAL_SIZE(axis); }

// Even without optimisation, a constant axis then leaves only its own few instructions.
#define __LANEWISE_FOLDED(axis, value, function) (__builtin_constant_p(axis) ? value(axis) : function(axis))
#define get_local_id(axis) __LANEWISE_FOLDED(axis, __LANEWISE_LOCAL_ID, get_local_id)
#define get_group_id(axis) __LANEWISE_FOLDED(axis, __LANEWISE_GROUP_ID, get_group_id)
#define get_global_id(axis) __LANEWISE_FOLDED(axis, __LANEWISE_GLOBAL_ID, get_global_id)
#define get_local_size(axis) __LANEWISE_FOLDED(axis, __LANEWISE_LOCAL_SIZE, get_local_size)
#define get_num_groups(axis) __LANEWISE_FOLDED(axis, __LANEWISE_GROUP_COUNT, get_num_groups)
#define get_global_size(axis) __LANEWISE_FOLDED(axis, __LANEWISE_GLOBAL_SIZE, get_global_size)

// It follows the dispatch packet's header.
__LANEWISE_BUILT_IN uint get_work_dim(void) { return ((__constant ushort *)__builtin_amdgcn_dispatch_ptr())[1]; }
__LANEWISE_BUILT_IN size_t get_global_offset(uint axis) { return 0; }
__LANEWISE_BUILT_IN size_t get_enqueued_local_size(uint axis) { return get_local_size(axis); }

__LANEWISE_BUILT_IN size_t get_local_linear_id(void) {
  return (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);
}
__LANEWISE_BUILT_IN size_t get_global_linear_id(void) {
  return (get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) + get_global_id(0);
}
__LANEWISE_BUILT_IN uint __lanewise_group_size(void) {
  return get_local_size(0) * get_local_size(1) * get_local_size(2);
}

__LANEWISE_BUILT_IN uint get_sub_group_id(void) { return get_local_linear_id() / __LANEWISE_WAVE_SIZE; }
__LANEWISE_BUILT_IN uint get_sub_group_local_id(void) { return get_local_linear_id() % __LANEWISE_WAVE_SIZE; }
__LANEWISE_BUILT_IN uint get_num_sub_groups(void) { return (__lanewise_group_size() - 1) / __LANEWISE_WAVE_SIZE + 1; }
__LANEWISE_BUILT_IN uint get_max_sub_group_size(void) {
  return __lanewise_group_size() < __LANEWISE_WAVE_SIZE ? __lanewise_group_size() : __LANEWISE_WAVE_SIZE;
}
__LANEWISE_BUILT_IN uint get_sub_group_size(void) {
  const uint left = __lanewise_group_size() - get_sub_group_id() * __LANEWISE_WAVE_SIZE;
  return left < __LANEWISE_WAVE_SIZE ? left : __LANEWISE_WAVE_SIZE;
}

// Fences hold for all address spaces, whatever their flags say.
__LANEWISE_BUILT_IN void mem_fence(cl_mem_fence_flags flags) { __builtin_amdgcn_fence(__ATOMIC_ACQ_REL, "agent"); }
__LANEWISE_BUILT_IN void read_mem_fence(cl_mem_fence_flags flags) { __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "agent"); }
__LANEWISE_BUILT_IN void write_mem_fence(cl_mem_fence_flags flags) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "agent");
}

__LANEWISE_BUILT_IN void barrier(cl_mem_fence_flags flags) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

#if __OPENCL_C_VERSION__ >= 200
__LANEWISE_BUILT_IN void work_group_barrier(cl_mem_fence_flags flags) { barrier(flags); }
__LANEWISE_BUILT_IN void work_group_barrier(cl_mem_fence_flags flags, memory_scope scope) {
  write_mem_fence(flags);
  __builtin_amdgcn_s_barrier();
  read_mem_fence(flags);
}
__LANEWISE_BUILT_IN void sub_group_barrier(cl_mem_fence_flags flags) {
  __builtin_amdgcn_fence(__ATOMIC_ACQ_REL, "wavefront");
  __builtin_amdgcn_wave_barrier();
}
#endif
