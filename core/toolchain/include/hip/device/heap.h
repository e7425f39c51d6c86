// malloc and free, and with them new and delete. The heap is in a program only if it is used.
#pragma once
#pragma clang system_header

#include <hip/device/base.h>

namespace __lanewise {

// Sizes are powers of two, and a free block serves only its own size.
struct Heap {
  static constexpr unsigned blockBytes = 16;
  static constexpr unsigned blockCount = (32 << 20) / blockBytes;
  static constexpr unsigned sizeClasses = 22;

  // The one that comes before an allocation describes it.
  struct alignas(blockBytes) Block {
    unsigned sizeClass;
    unsigned nextFree;
  };

  // The low word is the index of a first block, or 0. The high word counts changes, so a stale list is noticed.
  uint64_t freeLists[sizeClasses];
  uint64_t usedBlocks;
  Block blocks[blockCount];
};

__device__ __LANEWISE_INLINE Heap &heap() {
  static __device__ Heap theHeap;
  return theHeap;
}

// On failure, `seen` becomes what the list is now.
__LANEWISE_DEVICE bool replaceFirst(uint64_t *list, uint64_t &seen, unsigned first) {
  const uint64_t changed = ((seen >> 32) + 1) << 32 | first;
  return __atomic_compare_exchange_n(list, &seen, changed, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
}

} // namespace __lanewise

extern "C" __device__ __attribute__((nodebug)) inline void *malloc(size_t bytes) {
  using __lanewise::Heap;
  Heap &heap = __lanewise::heap();
  if (bytes >= sizeof heap.blocks) return nullptr;
  unsigned sizeClass = 0;
  while ((size_t)Heap::blockBytes << sizeClass < bytes) sizeClass++;

  uint64_t *list = &heap.freeLists[sizeClass];
  uint64_t seen = __atomic_load_n(list, __ATOMIC_ACQUIRE);
  while (const unsigned first = (unsigned)seen) {
    const unsigned next = __atomic_load_n(&heap.blocks[first - 1].nextFree, __ATOMIC_RELAXED);
    if (__lanewise::replaceFirst(list, seen, next)) return &heap.blocks[first];
  }

  const uint64_t wanted = 1 + (1 << sizeClass);
  const uint64_t start = __atomic_fetch_add(&heap.usedBlocks, wanted, __ATOMIC_RELAXED);
  if (start + wanted > Heap::blockCount) return nullptr;
  heap.blocks[start].sizeClass = sizeClass;
  return &heap.blocks[start + 1];
}

extern "C" __device__ __attribute__((nodebug)) inline void free(void *pointer) {
  using __lanewise::Heap;
  if (pointer == nullptr) return;
  Heap &heap = __lanewise::heap();
  Heap::Block *first = static_cast<Heap::Block *>(pointer);
  uint64_t *list = &heap.freeLists[first[-1].sizeClass];
  uint64_t seen = __atomic_load_n(list, __ATOMIC_RELAXED);
  do __atomic_store_n(&first[-1].nextFree, (unsigned)seen, __ATOMIC_RELAXED);
  while (!__lanewise::replaceFirst(list, seen, first - heap.blocks));
}
