// Maths and common functions. The native_ and half_ forms are as exact as the others.
#pragma once
#pragma clang system_header

#include <lanewise/maths.h>
#include <opencl/base.h>

__LANEWISE_BUILT_IN __LANEWISE_DEFINE_NEXT(float, f, int)
__LANEWISE_BUILT_IN __LANEWISE_DEFINE_NEXT(double, , long)
__LANEWISE_BUILT_IN double __lanewise_root(double x, double y) { return __LANEWISE_COMPUTE2(rootn, x, y); }
__LANEWISE_BUILT_IN double __lanewise_quotient(double x, double y) { return __LANEWISE_COMPUTE2(quotient, x, y); }

#define __LANEWISE_MATHS(T, S)                                                     \
  __LANEWISE_STANDARD_UNARY(__LANEWISE_UNARY, T, S)                                \
  __LANEWISE_STANDARD_BINARY(__LANEWISE_BINARY, T, S)                              \
  __LANEWISE_EXTRA_UNARY(__LANEWISE_UNARY, T)                                      \
  __LANEWISE_TERNARY(T, fma, __builtin_fma##S(x, y, z))                            \
  __LANEWISE_FUNCTION1(int, ilogb, T, __LANEWISE_ILOGB(x, S, FP_ILOGBNAN))         \
  __LANEWISE_FUNCTION2(T, ldexp, T, int, __builtin_amdgcn_ldexp##S(x, y))          \
  __LANEWISE_UNARY(T, __lanewise_mantissa, __builtin_amdgcn_frexp_mant##S(x))      \
  __LANEWISE_FUNCTION1(int, __lanewise_exponent, T, __builtin_amdgcn_frexp_exp##S(x))

__LANEWISE_MATHS(float, f)
__LANEWISE_MATHS(double, )

// Halves are computed as floats.
#define __LANEWISE_HALF_UNARY(_, name, ...) __LANEWISE_UNARY(half, name, name((float)x))
#define __LANEWISE_HALF_BINARY(_, name, ...) __LANEWISE_BINARY(half, name, name((float)x, (float)y))
__LANEWISE_STANDARD_UNARY(__LANEWISE_HALF_UNARY, , )
__LANEWISE_EXTRA_UNARY(__LANEWISE_HALF_UNARY, )
__LANEWISE_HALF_BINARY(, fmin)
__LANEWISE_HALF_BINARY(, fmax)
__LANEWISE_HALF_BINARY(, fdim)
__LANEWISE_HALF_BINARY(, fmod)
__LANEWISE_HALF_BINARY(, copysign)
__LANEWISE_HALF_BINARY(, pow)
__LANEWISE_HALF_BINARY(, atan2)
__LANEWISE_HALF_BINARY(, hypot)
__LANEWISE_HALF_BINARY(, remainder)
__LANEWISE_TERNARY(half, fma, __builtin_fmaf16(x, y, z))
__LANEWISE_FUNCTION2(half, ldexp, half, int, ldexp((float)x, y))
// Without this, a half would be taken for a float, and get that one's neighbour.
half __attribute__((overloadable)) nextafter(half x, half y);

#define __LANEWISE_DERIVED_MATHS(T, ...)                                                           \
  __LANEWISE_UNARY(T, acospi, acos((double)x) / M_PI)                                              \
  __LANEWISE_UNARY(T, asinpi, asin((double)x) / M_PI)                                              \
  __LANEWISE_UNARY(T, atanpi, atan((double)x) / M_PI)                                              \
  __LANEWISE_BINARY(T, atan2pi, atan2((double)x, (double)y) / M_PI)                                \
  __LANEWISE_BINARY(T, powr, x < 0 ? NAN : pow(fabs(x), y))                                        \
  __LANEWISE_FUNCTION2(T, pown, T, int, pow((double)x, (double)y))                                 \
  __LANEWISE_FUNCTION2(T, rootn, T, int, __lanewise_root(x, y))                                    \
  __LANEWISE_BINARY(T, maxmag, fabs(x) > fabs(y) ? x : fabs(y) > fabs(x) ? y : fmax(x, y))         \
  __LANEWISE_BINARY(T, minmag, fabs(x) < fabs(y) ? x : fabs(y) < fabs(x) ? y : fmin(x, y))         \
  __LANEWISE_TERNARY(T, mad, x * y + z)                                                            \
  __LANEWISE_BINARY(T, min, fmin(x, y))                                                            \
  __LANEWISE_BINARY(T, max, fmax(x, y))                                                            \
  __LANEWISE_TERNARY(T, clamp, fmin(fmax(x, y), z))                                                \
  __LANEWISE_TERNARY(T, mix, x + (y - x) * z)                                                      \
  __LANEWISE_BINARY(T, step, y < x ? 0 : 1)                                                        \
  __LANEWISE_TERNARY(T, smoothstep, z = clamp((z - x) / (y - x), (T)0, (T)1), z * z * (3 - 2 * z)) \
  __LANEWISE_UNARY(T, sign, x > 0 ? 1 : x < 0 ? -1 : x == 0 ? x : 0)                               \
  __LANEWISE_UNARY(T, degrees, (T)(180 / M_PI) * x)                                                \
  __LANEWISE_UNARY(T, radians, (T)(M_PI / 180) * x)

__LANEWISE_FLOATS(__LANEWISE_DERIVED_MATHS)

// Functions with a second result.
#define __LANEWISE_TWO_RESULTS(Space, N, T)                                                                       \
  __LANEWISE_BUILT_IN T##N sincos(T##N x, Space T##N *cosine) { return *cosine = cos(x), sin(x); }                \
  __LANEWISE_BUILT_IN T##N fract(T##N x, Space T##N *whole) { return *whole = floor(x), __lanewise_fraction(x); } \
  __LANEWISE_BUILT_IN T##N modf(T##N x, Space T##N *whole) { return *whole = trunc(x), __lanewise_rest(x); }      \
  __LANEWISE_BUILT_IN T##N frexp(T##N x, Space int##N *exponent) {                                                \
    return *exponent = __lanewise_exponent(x), __lanewise_mantissa(x);                                            \
  }                                                                                                               \
  __LANEWISE_BUILT_IN T##N remquo(T##N x, T##N y, Space int##N *low) {                                            \
    return *low = __lanewise_low_quotient(x, y), remainder(x, y);                                                 \
  }
#define __LANEWISE_TWO_RESULTS_OF_SHAPE(N, T) __LANEWISE_WRITABLE_SPACES(__LANEWISE_TWO_RESULTS, N, T)
#define __LANEWISE_TWO_RESULTS_OF_TYPE(T, largestFraction)                                                    \
  __LANEWISE_UNARY(T, __lanewise_rest, copysign(__builtin_isinf(x) ? 0 : x - trunc(x), x))                    \
  __LANEWISE_UNARY(T, __lanewise_fraction,                                                                    \
                   __builtin_isfinite(x) && x != 0 ? fmin(x - floor(x), largestFraction) : __lanewise_rest(x)) \
  __LANEWISE_FUNCTION2(int, __lanewise_low_quotient, T, T, __lanewise_quotient(x, y))                         \
  __LANEWISE_SHAPES(__LANEWISE_TWO_RESULTS_OF_SHAPE, T)

__LANEWISE_TWO_RESULTS_OF_TYPE(float, 0x1.fffffep-1f)
__LANEWISE_TWO_RESULTS_OF_TYPE(double, 0x1.fffffffffffffp-1)

__LANEWISE_FUNCTION1(float, nan, uint, NAN)
__LANEWISE_FUNCTION1(double, nan, ulong, NAN)

#define __LANEWISE_RELAXED(N, prefix)                                                     \
  __LANEWISE_BUILT_IN float##N prefix##sin(float##N x) { return sin(x); }                 \
  __LANEWISE_BUILT_IN float##N prefix##cos(float##N x) { return cos(x); }                 \
  __LANEWISE_BUILT_IN float##N prefix##tan(float##N x) { return tan(x); }                 \
  __LANEWISE_BUILT_IN float##N prefix##exp(float##N x) { return exp(x); }                 \
  __LANEWISE_BUILT_IN float##N prefix##exp2(float##N x) { return exp2(x); }               \
  __LANEWISE_BUILT_IN float##N prefix##exp10(float##N x) { return exp10(x); }             \
  __LANEWISE_BUILT_IN float##N prefix##log(float##N x) { return log(x); }                 \
  __LANEWISE_BUILT_IN float##N prefix##log2(float##N x) { return log2(x); }               \
  __LANEWISE_BUILT_IN float##N prefix##log10(float##N x) { return log10(x); }             \
  __LANEWISE_BUILT_IN float##N prefix##sqrt(float##N x) { return sqrt(x); }               \
  __LANEWISE_BUILT_IN float##N prefix##rsqrt(float##N x) { return rsqrt(x); }             \
  __LANEWISE_BUILT_IN float##N prefix##recip(float##N x) { return 1 / x; }                \
  __LANEWISE_BUILT_IN float##N prefix##divide(float##N x, float##N y) { return x / y; }   \
  __LANEWISE_BUILT_IN float##N prefix##powr(float##N x, float##N y) { return powr(x, y); }

__LANEWISE_SHAPES(__LANEWISE_RELAXED, native_)
__LANEWISE_SHAPES(__LANEWISE_RELAXED, half_)
