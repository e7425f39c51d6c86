// Lets a benchmark build both as a GPU kernel and as the scalar host loop that it is measured against.
// A kernel is a series of EACH_ITEM { } phases, with SYNC between those that share memory.
typedef unsigned char u8;
typedef unsigned u32;
typedef unsigned long long u64;
typedef _Float16 f16;

#define BLOCK 256u
#define ITEM (group * BLOCK + local)

#ifdef __AMDGPU__
#define KERNEL(In, Out)                                                                   \
  __attribute__((amdgpu_kernel, amdgpu_flat_work_group_size(BLOCK, BLOCK))) void bench(   \
      const In *restrict in, Out *restrict out, u32 n)
#define group ((u32)__builtin_amdgcn_workgroup_id_x())
#define local ((u32)__builtin_amdgcn_workitem_id_x())
#define EACH_ITEM
#define SHARED static __attribute__((address_space(3), loader_uninitialized))
#define PER_ITEM(name) name
#define MINE(name) name
#define ATOMIC_ADD(place, value) __atomic_fetch_add(place, value, __ATOMIC_RELAXED)
#define SYNC                                             \
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup"); \
  __builtin_amdgcn_s_barrier();                          \
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup")
#else
#define KERNEL(In, Out) static inline void bench(u32 group, const In *restrict in, Out *restrict out, u32 n)
#define EACH_ITEM for (u32 local = 0; local < BLOCK; local++)
#define SHARED
#define PER_ITEM(name) name[BLOCK]
#define MINE(name) name[local]
#define ATOMIC_ADD(place, value) (*(place) += (value))
#define SYNC
#endif
