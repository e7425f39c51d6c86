// half and half2, for the device and the host.
#pragma once
#pragma clang system_header

#include <hip/device/narrow_base.h>

struct __half_raw {
  union {
    unsigned short x;
    _Float16 data;
  };
};

typedef _Float16 _Float16_2 __attribute__((ext_vector_type(2)));

struct __half2_raw {
  union {
    struct {
      unsigned short x, y;
    };
    _Float16_2 data;
  };
};

struct __half {
  _Float16 __x;

  __half() = default;
  __LANEWISE_ANYWHERE constexpr __half(float value) : __x(value) {}
  __LANEWISE_ANYWHERE constexpr __half(_Float16 value) : __x(value) {}
  __LANEWISE_ANYWHERE __half(__half_raw raw) : __x(raw.data) {}
  template <class T, class = __lanewise::When<__lanewise::isNumber<T>>>
  __LANEWISE_ANYWHERE __half(T value) : __x(__lanewise::toOddFloat(value)) {}

  __LANEWISE_ANYWHERE constexpr operator float() const { return __x; }
  __LANEWISE_ANYWHERE operator __half_raw() const { return __builtin_bit_cast(__half_raw, __x); }
};

__LANEWISE_ANYWHERE __half __lanewise_fma(__half x, __half y, __half z) {
#ifdef __HIP_DEVICE_COMPILE__
  return __builtin_fmaf16(x.__x, y.__x, z.__x);
#else
  // A double holds this closely enough for it to round as the exact sum does.
  return (double)x * (double)y + (double)z;
#endif
}

#define __LANEWISE_ONE __half
#define __LANEWISE_TWO __half2
#define __LANEWISE_RAW_TWO __half2_raw
#define __LANEWISE_NAMED(before, after) before##half##after
#include <hip/device/narrow_functions.h>

using half = __half;
using half2 = __half2;

__LANEWISE_ANYWHERE __half2 __half2half2(__half both) { return {both, both}; }
