// What the lanes of a wave do together: votes, shuffles, matches and reductions.
#pragma once
#pragma clang system_header

#include <hip/device/coordinates.h>

__LANEWISE_DEVICE unsigned __lane_id() {
  const unsigned inLowHalf = __builtin_amdgcn_mbcnt_lo(~0u, 0);
  return warpSize == 32 ? inLowHalf : __builtin_amdgcn_mbcnt_hi(~0u, inLowHalf);
}
__LANEWISE_DEVICE unsigned long long __lanemask_eq() { return 1ull << __lane_id(); }
__LANEWISE_DEVICE unsigned long long __lanemask_lt() { return __lanemask_eq() - 1; }
__LANEWISE_DEVICE unsigned long long __lanemask_gt() { return (~1ull << __lane_id()) & (~0ull >> (64 - warpSize)); }

__LANEWISE_DEVICE unsigned long long __ballot(int predicate) {
#if __LANEWISE_WAVE_SIZE == 32
  return __builtin_amdgcn_ballot_w32(predicate);
#else
  return __builtin_amdgcn_ballot_w64(predicate);
#endif
}
__LANEWISE_DEVICE unsigned long long __ballot64(int predicate) { return __ballot(predicate); }
__LANEWISE_DEVICE unsigned long long __activemask() { return __ballot(1); }
__LANEWISE_DEVICE int __any(int predicate) { return __ballot(predicate) != 0; }
__LANEWISE_DEVICE int __all(int predicate) { return __ballot(!predicate) == 0; }

__LANEWISE_DEVICE unsigned long long __ballot_sync(unsigned long long mask, int predicate) {
  return __ballot(predicate) & mask;
}
__LANEWISE_DEVICE int __any_sync(unsigned long long mask, int predicate) { return (__ballot(predicate) & mask) != 0; }
__LANEWISE_DEVICE int __all_sync(unsigned long long mask, int predicate) { return (__ballot(!predicate) & mask) == 0; }

namespace __lanewise {

template <class T> struct Words {
  static constexpr int count = (sizeof(T) + 3) / 4;
  int words[count];
};

template <class T> __LANEWISE_DEVICE Words<T> wordsOf(T value) {
  Words<T> result = {};
  __builtin_memcpy(&result, &value, sizeof value);
  return result;
}

template <class T> __LANEWISE_DEVICE T fromLane(T value, int lane) {
  if constexpr (sizeof(T) == 4 && isNumber<T>) {
    return __builtin_bit_cast(T, __builtin_amdgcn_ds_bpermute(lane * 4, __builtin_bit_cast(int, value)));
  } else {
    Words<T> parts = wordsOf(value);
    for (int &word : parts.words) word = __builtin_amdgcn_ds_bpermute(lane * 4, word);
    __builtin_memcpy((void *)&value, &parts, sizeof value);
    return value;
  }
}

// Every active lane goes through all of them, because a lane that is off has nothing to give to a shuffle.
template <class T, class Visit> __LANEWISE_DEVICE void forEachLane(T value, Visit visit) {
  for (unsigned long long left = __activemask(); left != 0; left &= left - 1) {
    const int lane = __builtin_ctzll(left);
    visit(1ull << lane, fromLane(value, lane));
  }
}

} // namespace __lanewise

// The wave is divided into segments of `width` lanes. A lane whose source lies outside its own keeps its value.
#define __LANEWISE_SHUFFLE(name, parameter, source)                                                             \
  template <class T> __LANEWISE_DEVICE T name(T value, int parameter, int width = warpSize) {                   \
    const int self = __lane_id();                                                                               \
    return __lanewise::fromLane(value, source);                                                                 \
  }                                                                                                             \
  template <class T> __LANEWISE_DEVICE T name##_sync(unsigned long long, T value, int by, int width = warpSize) { \
    return name(value, by, width);                                                                              \
  }

__LANEWISE_SHUFFLE(__shfl, lane, (self & -width) + (lane & (width - 1)))
__LANEWISE_SHUFFLE(__shfl_up, delta, (self & (width - 1)) < delta ? self : self - delta)
__LANEWISE_SHUFFLE(__shfl_down, delta, (self & (width - 1)) + delta >= width ? self : self + delta)
__LANEWISE_SHUFFLE(__shfl_xor, flipped, (self ^ flipped) >= (self & -width) + width ? self : self ^ flipped)

#define __LANEWISE_VISITOR(T) [&](unsigned long long bit, T other) __attribute__((always_inline, nodebug))

template <class T> __LANEWISE_DEVICE unsigned long long __match_any(T value) {
  const __lanewise::Words<T> own = __lanewise::wordsOf(value);
  unsigned long long equal = __activemask();
  for (const int word : own.words) {
    __lanewise::forEachLane(word, __LANEWISE_VISITOR(int) { equal &= other == word ? ~0ull : ~bit; });
  }
  return equal;
}
template <class T> __LANEWISE_DEVICE unsigned long long __match_any_sync(unsigned long long mask, T value) {
  return __match_any(value) & mask;
}
template <class T> __LANEWISE_DEVICE unsigned long long __match_all_sync(unsigned long long mask, T value, int *agree) {
  const unsigned long long members = __activemask() & mask;
  *agree = __match_any_sync(mask, value) == members;
  return *agree ? members : 0;
}
template <class T> __LANEWISE_DEVICE unsigned long long __match_all(T value, int *agree) {
  return __match_all_sync(~0ull, value, agree);
}

#define __LANEWISE_REDUCTION(name, combined)                                                 \
  template <class T> __LANEWISE_DEVICE T __reduce_##name##_sync(unsigned long long mask, T value) { \
    T result = value;                                                                        \
    bool isFirst = true;                                                                     \
    __lanewise::forEachLane(value, __LANEWISE_VISITOR(T) {                                   \
      if (mask & bit) result = isFirst ? other : combined, isFirst = false;                  \
    });                                                                                      \
    return result;                                                                           \
  }

__LANEWISE_REDUCTION(add, result + other)
__LANEWISE_REDUCTION(min, (other < result ? other : result))
__LANEWISE_REDUCTION(max, (other > result ? other : result))
__LANEWISE_REDUCTION(and, result & other)
__LANEWISE_REDUCTION(or, result | other)
__LANEWISE_REDUCTION(xor, result ^ other)
