// Conversions with a stated rounding (rn to nearest, rz toward zero, rd down, ru up), and reinterpretations.
#pragma once
#pragma clang system_header

#include <hip/device/base.h>

#define __LANEWISE_REINTERPRET(To, name, From) \
  __LANEWISE_DEVICE To name(From x) { return __builtin_bit_cast(To, x); }

__LANEWISE_REINTERPRET(int, __float_as_int, float)
__LANEWISE_REINTERPRET(unsigned, __float_as_uint, float)
__LANEWISE_REINTERPRET(float, __int_as_float, int)
__LANEWISE_REINTERPRET(float, __uint_as_float, unsigned)
__LANEWISE_REINTERPRET(long long, __double_as_longlong, double)
__LANEWISE_REINTERPRET(double, __longlong_as_double, long long)

__LANEWISE_DEVICE int __double2loint(double x) { return __double_as_longlong(x); }
__LANEWISE_DEVICE int __double2hiint(double x) { return __double_as_longlong(x) >> 32; }
__LANEWISE_DEVICE double __hiloint2double(int high, int low) {
  return __longlong_as_double((uint64_t)high << 32 | (unsigned)low);
}

namespace __lanewise {

// Out of range gives the nearest integer, and NaN gives 0. A cast would be undefined there.
template <class Integer, class Float> __LANEWISE_ANYWHERE Integer saturate(Float whole) {
  constexpr bool isSigned = (Integer)-1 < 0;
  constexpr Integer highest = ~0ull >> (64 - 8 * sizeof(Integer) + isSigned);
  constexpr Integer lowest = ~highest;
  return whole >= (Float)highest ? highest : whole <= (Float)lowest ? lowest : whole != whole ? 0 : (Integer)whole;
}

template <class Float, class From> __LANEWISE_ANYWHERE Float convert(From x, Rounding rounding) {
  const Float nearest = x;
  bool wentUp = nearest > x;
  bool wentDown = nearest < x;
  if constexpr (isInteger<From>) {
    // The comparison must be one of integers. Only the highest ones round up to what their type can't hold.
    const From back = saturate<From>(nearest);
    wentUp = back > x || back == saturate<From>(__builtin_inff());
    wentDown = back < x;
  }
  const int correction = correctionFor(rounding, x < 0, wentUp, wentDown);
  if constexpr (sizeof(Float) == 4) return __builtin_bit_cast(Float, __builtin_bit_cast(int32_t, nearest) + correction);
  else return __builtin_bit_cast(Float, __builtin_bit_cast(int64_t, nearest) + correction);
}

} // namespace __lanewise

#define __LANEWISE_TO_INTEGER(To, name, From, Float, S)                                                       \
  __LANEWISE_DEVICE To name##_rn(From x) { return __lanewise::saturate<To>(__builtin_rint##S((Float)x)); }    \
  __LANEWISE_DEVICE To name##_rz(From x) { return __lanewise::saturate<To>(__builtin_trunc##S((Float)x)); }   \
  __LANEWISE_DEVICE To name##_rd(From x) { return __lanewise::saturate<To>(__builtin_floor##S((Float)x)); }   \
  __LANEWISE_DEVICE To name##_ru(From x) { return __lanewise::saturate<To>(__builtin_ceil##S((Float)x)); }

#define __LANEWISE_TO_FLOAT(To, name, From)                                                                       \
  __LANEWISE_DEVICE To name##_rn(From x) { return x; }                                                            \
  __LANEWISE_DEVICE To name##_rz(From x) { return __lanewise::convert<To>(x, __lanewise::Rounding::towardZero); } \
  __LANEWISE_DEVICE To name##_rd(From x) { return __lanewise::convert<To>(x, __lanewise::Rounding::down); }       \
  __LANEWISE_DEVICE To name##_ru(From x) { return __lanewise::convert<To>(x, __lanewise::Rounding::up); }

#define __LANEWISE_INTEGER_CONVERSIONS(Integer, name)                \
  __LANEWISE_TO_INTEGER(Integer, __float2##name, float, float, f)    \
  __LANEWISE_TO_INTEGER(Integer, __double2##name, double, double, )  \
  __LANEWISE_TO_FLOAT(float, __##name##2float, Integer)

__LANEWISE_INTEGER_CONVERSIONS(int, int)
__LANEWISE_INTEGER_CONVERSIONS(unsigned, uint)
__LANEWISE_INTEGER_CONVERSIONS(long long, ll)
__LANEWISE_INTEGER_CONVERSIONS(unsigned long long, ull)
__LANEWISE_TO_FLOAT(double, __ll2double, long long)
__LANEWISE_TO_FLOAT(double, __ull2double, unsigned long long)
__LANEWISE_TO_FLOAT(float, __double2float, double)

__LANEWISE_DEVICE double __int2double_rn(int x) { return x; }
__LANEWISE_DEVICE double __uint2double_rn(unsigned x) { return x; }
