// __hip_bfloat16 and __hip_bfloat162, for the device and the host.
#pragma once
#pragma clang system_header

#include <hip/device/narrow_base.h>

struct __hip_bfloat16_raw {
  unsigned short x;
};

struct __hip_bfloat162_raw {
  unsigned short x, y;
};

struct __hip_bfloat16 {
  unsigned short __x;

  __hip_bfloat16() = default;
  __LANEWISE_ANYWHERE constexpr __hip_bfloat16(float value) : __x(__lanewise::toBfloatBits(value)) {}
  __LANEWISE_ANYWHERE constexpr __hip_bfloat16(__hip_bfloat16_raw raw) : __x(raw.x) {}
  template <class T, class = __lanewise::When<__lanewise::isNumber<T>>>
  __LANEWISE_ANYWHERE __hip_bfloat16(T value) : __hip_bfloat16(__lanewise::toOddFloat(value)) {}

  __LANEWISE_ANYWHERE constexpr operator float() const { return __lanewise::fromBfloatBits(__x); }
  __LANEWISE_ANYWHERE constexpr operator __hip_bfloat16_raw() const { return {__x}; }
};

__LANEWISE_ANYWHERE __hip_bfloat16 __lanewise_fma(__hip_bfloat16 x, __hip_bfloat16 y, __hip_bfloat16 z) {
  return __builtin_fmaf(x, y, z);
}

#define __LANEWISE_ONE __hip_bfloat16
#define __LANEWISE_TWO __hip_bfloat162
#define __LANEWISE_RAW_TWO __hip_bfloat162_raw
#define __LANEWISE_NAMED(before, after) before##bfloat16##after
#include <hip/device/narrow_functions.h>

__LANEWISE_ANYWHERE __hip_bfloat162 __bfloat162bfloat162(__hip_bfloat16 both) { return {both, both}; }
