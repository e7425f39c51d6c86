// Cooperative groups within a workgroup. A grid has coordinates, but no barrier.
#pragma once
#pragma clang system_header

#include <hip/hip_runtime.h>

#define __LANEWISE_MEMBER __device__ __LANEWISE_INLINE

namespace cooperative_groups {

// A workgroup, or an aligned run of lanes in one wave.
class thread_group {
public:
  __LANEWISE_MEMBER thread_group(unsigned size, bool isBlock) : count(size), isBlock(isBlock) {}
  __LANEWISE_MEMBER unsigned size() const { return count; }
  __LANEWISE_MEMBER unsigned num_threads() const { return count; }
  __LANEWISE_MEMBER unsigned thread_rank() const { return __lanewise_thread_rank() % count; }
  __LANEWISE_MEMBER bool is_valid() const { return true; }
  __LANEWISE_MEMBER void sync() const { isBlock ? __syncthreads() : __syncwarp(); }

private:
  unsigned count;
  bool isBlock;
};

struct thread_block : thread_group {
  __LANEWISE_MEMBER thread_block() : thread_group(blockDim.x * blockDim.y * blockDim.z, true) {}
  __LANEWISE_DEVICE dim3 group_index() { return blockIdx; }
  __LANEWISE_DEVICE dim3 thread_index() { return threadIdx; }
  __LANEWISE_DEVICE dim3 group_dim() { return blockDim; }
  __LANEWISE_DEVICE dim3 dim_threads() { return blockDim; }
};

template <unsigned Size, class Parent = void> class thread_block_tile : public thread_group {
  static_assert(Size <= warpSize && (Size & (Size - 1)) == 0, "a tile is a power of two lanes within one wave");

public:
  __LANEWISE_MEMBER explicit thread_block_tile(unsigned parentSize)
      : thread_group(Size, false), parentSize(parentSize) {}
  template <class Other>
  __LANEWISE_MEMBER thread_block_tile(const thread_block_tile<Size, Other> &other)
      : thread_block_tile(other.parentSize) {}

  __LANEWISE_DEVICE constexpr unsigned size() { return Size; }
  __LANEWISE_MEMBER unsigned meta_group_rank() const { return __lanewise_thread_rank() % parentSize / Size; }
  __LANEWISE_MEMBER unsigned meta_group_size() const { return (parentSize + Size - 1) / Size; }

  template <class T> __LANEWISE_DEVICE T shfl(T value, int lane) { return __shfl(value, lane, Size); }
  template <class T> __LANEWISE_DEVICE T shfl_up(T value, unsigned delta) { return __shfl_up(value, delta, Size); }
  template <class T> __LANEWISE_DEVICE T shfl_down(T value, unsigned delta) { return __shfl_down(value, delta, Size); }
  template <class T> __LANEWISE_DEVICE T shfl_xor(T value, unsigned mask) { return __shfl_xor(value, mask, Size); }
  template <class T> __LANEWISE_DEVICE unsigned long long match_any(T value) { return withinTile(__match_any(value)); }
  __LANEWISE_DEVICE unsigned long long ballot(int predicate) { return withinTile(__ballot(predicate)); }
  __LANEWISE_DEVICE int any(int predicate) { return ballot(predicate) != 0; }
  __LANEWISE_DEVICE int all(int predicate) { return ballot(!predicate) == 0; }

private:
  template <unsigned, class> friend class thread_block_tile;

  __LANEWISE_DEVICE unsigned long long withinTile(unsigned long long lanes) {
    return (lanes >> (__lane_id() & -Size)) & (~0ull >> (64 - Size));
  }

  unsigned parentSize;
};

struct grid_group {
  __LANEWISE_DEVICE unsigned num_blocks() { return gridDim.x * gridDim.y * gridDim.z; }
  __LANEWISE_DEVICE unsigned block_rank() { return (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x; }
  __LANEWISE_DEVICE unsigned size() { return num_blocks() * thread_block().size(); }
  __LANEWISE_DEVICE unsigned num_threads() { return size(); }
  __LANEWISE_DEVICE unsigned thread_rank() { return block_rank() * thread_block().size() + __lanewise_thread_rank(); }
  __LANEWISE_DEVICE dim3 group_dim() { return gridDim; }
  __LANEWISE_DEVICE void sync() __attribute__((unavailable("Lanewise has no barrier across the grid")));
};

__LANEWISE_DEVICE thread_block this_thread_block() { return {}; }
__LANEWISE_DEVICE grid_group this_grid() { return {}; }
__LANEWISE_DEVICE thread_group tiled_partition(const thread_group &, unsigned size) { return {size, false}; }

template <unsigned Size, class Parent>
__LANEWISE_DEVICE thread_block_tile<Size, Parent> tiled_partition(const Parent &parent) {
  return thread_block_tile<Size, Parent>(parent.size());
}

template <class Group> __LANEWISE_DEVICE void sync(const Group &group) { group.sync(); }
template <class Group> __LANEWISE_DEVICE unsigned thread_rank(const Group &group) { return group.thread_rank(); }
template <class Group> __LANEWISE_DEVICE unsigned group_size(const Group &group) { return group.size(); }

} // namespace cooperative_groups
