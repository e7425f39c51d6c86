// The scalar maths that HIP and OpenCL share, as lists. Each entry is F(T, name, value): T is float or double,
// S is the suffix that C gives to functions of T, and the parameters are x and y.
#pragma once
#pragma clang system_header

#include <lanewise/services.h>

#define __LANEWISE_NATIVE1(F, T, S, name) F(T, name, __builtin_##name##S(x))
#define __LANEWISE_NATIVE2(F, T, S, name) F(T, name, __builtin_##name##S(x, y))
#define __LANEWISE_SERVED1(F, T, name) F(T, name, __LANEWISE_COMPUTE1(name, x))
#define __LANEWISE_SERVED2(F, T, name) F(T, name, __LANEWISE_COMPUTE2(name, x, y))

// Those that C++ has in namespace std.
#define __LANEWISE_STANDARD_UNARY(F, T, S) \
  __LANEWISE_NATIVE1(F, T, S, fabs)        \
  __LANEWISE_NATIVE1(F, T, S, floor)       \
  __LANEWISE_NATIVE1(F, T, S, ceil)        \
  __LANEWISE_NATIVE1(F, T, S, trunc)       \
  __LANEWISE_NATIVE1(F, T, S, rint)        \
  __LANEWISE_NATIVE1(F, T, S, nearbyint)   \
  __LANEWISE_NATIVE1(F, T, S, round)       \
  __LANEWISE_NATIVE1(F, T, S, sqrt)        \
  __LANEWISE_SERVED1(F, T, cbrt)           \
  __LANEWISE_SERVED1(F, T, sin)            \
  __LANEWISE_SERVED1(F, T, cos)            \
  __LANEWISE_SERVED1(F, T, tan)            \
  __LANEWISE_SERVED1(F, T, asin)           \
  __LANEWISE_SERVED1(F, T, acos)           \
  __LANEWISE_SERVED1(F, T, atan)           \
  __LANEWISE_SERVED1(F, T, sinh)           \
  __LANEWISE_SERVED1(F, T, cosh)           \
  __LANEWISE_SERVED1(F, T, tanh)           \
  __LANEWISE_SERVED1(F, T, asinh)          \
  __LANEWISE_SERVED1(F, T, acosh)          \
  __LANEWISE_SERVED1(F, T, atanh)          \
  __LANEWISE_SERVED1(F, T, exp)            \
  __LANEWISE_SERVED1(F, T, exp2)           \
  __LANEWISE_SERVED1(F, T, expm1)          \
  __LANEWISE_SERVED1(F, T, log)            \
  __LANEWISE_SERVED1(F, T, log2)           \
  __LANEWISE_SERVED1(F, T, log10)          \
  __LANEWISE_SERVED1(F, T, log1p)          \
  __LANEWISE_SERVED1(F, T, erf)            \
  __LANEWISE_SERVED1(F, T, erfc)           \
  __LANEWISE_SERVED1(F, T, tgamma)         \
  __LANEWISE_SERVED1(F, T, lgamma)         \
  F(T, logb, x == 0 ? -__builtin_inf##S() : __builtin_isfinite(x) ? __builtin_amdgcn_frexp_exp##S(x) - 1 : x * x)

#define __LANEWISE_STANDARD_BINARY(F, T, S) \
  __LANEWISE_NATIVE2(F, T, S, fmin)         \
  __LANEWISE_NATIVE2(F, T, S, fmax)         \
  __LANEWISE_NATIVE2(F, T, S, copysign)     \
  __LANEWISE_SERVED2(F, T, pow)             \
  __LANEWISE_SERVED2(F, T, atan2)           \
  __LANEWISE_SERVED2(F, T, hypot)           \
  __LANEWISE_SERVED2(F, T, fmod)            \
  __LANEWISE_SERVED2(F, T, remainder)       \
  F(T, fdim, x <= y ? 0 : x - y)            \
  F(T, nextafter, __lanewise_next##S(x, y))

#define __LANEWISE_EXTRA_UNARY(F, T) \
  __LANEWISE_SERVED1(F, T, rsqrt)    \
  __LANEWISE_SERVED1(F, T, exp10)    \
  __LANEWISE_SERVED1(F, T, sinpi)    \
  __LANEWISE_SERVED1(F, T, cospi)    \
  __LANEWISE_SERVED1(F, T, tanpi)

#define __LANEWISE_ILOGB(x, S, ofNan) \
  (x != x ? ofNan : x == 0 ? -__INT_MAX__ - 1 : __builtin_isinf(x) ? __INT_MAX__ : __builtin_amdgcn_frexp_exp##S(x) - 1)

// The neighbour of x in the direction of y. Bits is the integer of the same size.
#define __LANEWISE_DEFINE_NEXT(T, S, Bits)                     \
  T __lanewise_next##S(T x, T y) {                             \
    union {                                                    \
      T value;                                                 \
      Bits bits;                                               \
    } next = {x == 0 ? __builtin_copysign##S(0, y) : x};       \
    next.bits += x == 0 || (x < y) == (x > 0) ? 1 : -1;        \
    return x != x || y != y ? x + y : x == y ? y : next.value; \
  }
