// The maths library: sinf(float), and sin for floats, doubles and integers, in namespace std too.
#pragma once
#pragma clang system_header

#include <hip/device/base.h>
#include <lanewise/maths.h>

__LANEWISE_DEVICE __LANEWISE_DEFINE_NEXT(float, f, int32_t)
__LANEWISE_DEVICE __LANEWISE_DEFINE_NEXT(double, , int64_t)

// A function of floats gets a second name, which ends in f.
#define __LANEWISE_DEFINE(T, Result, name, parameters, ...) __LANEWISE_DEFINE_##T(Result, name, parameters, __VA_ARGS__)
#define __LANEWISE_DEFINE_double(Result, name, parameters, ...) \
  __LANEWISE_DEVICE Result name parameters { return __VA_ARGS__; }
#define __LANEWISE_DEFINE_float(Result, name, parameters, ...)    \
  __LANEWISE_DEFINE_double(Result, name, parameters, __VA_ARGS__) \
  __LANEWISE_DEFINE_double(Result, name##f, parameters, __VA_ARGS__)

#define __LANEWISE_UNARY(T, name, ...) __LANEWISE_DEFINE(T, T, name, (T x), __VA_ARGS__)
#define __LANEWISE_BINARY(T, name, ...) __LANEWISE_DEFINE(T, T, name, (T x, T y), __VA_ARGS__)
#define __LANEWISE_TEST(T, name, parameters, ...) \
  __LANEWISE_DEVICE bool name parameters { return __builtin_##name(__VA_ARGS__); }

#define __LANEWISE_MATHS(T, S)                                                                                \
  __LANEWISE_STANDARD_UNARY(__LANEWISE_UNARY, T, S)                                                           \
  __LANEWISE_STANDARD_BINARY(__LANEWISE_BINARY, T, S)                                                         \
  __LANEWISE_EXTRA_UNARY(__LANEWISE_UNARY, T)                                                                 \
  __LANEWISE_SERVED1(__LANEWISE_UNARY, T, erfcx)                                                              \
  __LANEWISE_SERVED1(__LANEWISE_UNARY, T, erfinv)                                                             \
  __LANEWISE_SERVED1(__LANEWISE_UNARY, T, erfcinv)                                                            \
  __LANEWISE_SERVED1(__LANEWISE_UNARY, T, normcdf)                                                            \
  __LANEWISE_SERVED1(__LANEWISE_UNARY, T, normcdfinv)                                                         \
  __LANEWISE_UNARY(T, rcbrt, 1 / cbrt((double)x))                                                             \
  __LANEWISE_BINARY(T, rhypot, 1 / hypot(x, y))                                                               \
  __LANEWISE_DEFINE(T, T, fma, (T x, T y, T z), __builtin_fma##S(x, y, z))                                    \
  __LANEWISE_DEFINE(T, T, norm3d, (T x, T y, T z), hypot(hypot(x, y), z))                                     \
  __LANEWISE_DEFINE(T, T, norm4d, (T x, T y, T z, T w), hypot(hypot(x, y), hypot(z, w)))                      \
  __LANEWISE_DEFINE(T, T, rnorm3d, (T x, T y, T z), 1 / norm3d(x, y, z))                                      \
  __LANEWISE_DEFINE(T, T, rnorm4d, (T x, T y, T z, T w), 1 / norm4d(x, y, z, w))                              \
  __LANEWISE_DEFINE(T, T, norm, (int count, const T *elements), __lanewise_norm(count, elements))             \
  __LANEWISE_DEFINE(T, T, rnorm, (int count, const T *elements), 1 / __lanewise_norm(count, elements))        \
  __LANEWISE_DEFINE(T, T, jn, (int order, T x), __lanewise_bessel_j(order, x))                                \
  __LANEWISE_DEFINE(T, T, yn, (int order, T x), __lanewise_bessel_y(order, x))                                \
  __LANEWISE_UNARY(T, j0, jn(0, x))                                                                           \
  __LANEWISE_UNARY(T, j1, jn(1, x))                                                                           \
  __LANEWISE_UNARY(T, y0, yn(0, x))                                                                           \
  __LANEWISE_UNARY(T, y1, yn(1, x))                                                                           \
  __LANEWISE_UNARY(T, cyl_bessel_i0, __lanewise_bessel_i(0, x))                                               \
  __LANEWISE_UNARY(T, cyl_bessel_i1, __lanewise_bessel_i(1, x))                                               \
  __LANEWISE_DEFINE(T, T, powi, (T x, int n), pow((double)x, (double)n))                                      \
  __LANEWISE_DEFINE(T, T, ldexp, (T x, int n), __builtin_amdgcn_ldexp##S(x, n))                               \
  __LANEWISE_DEFINE(T, T, scalbn, (T x, int n), __builtin_amdgcn_ldexp##S(x, n))                              \
  __LANEWISE_DEFINE(T, T, scalbln, (T x, long n), ldexp(x, n < -9999 ? -9999 : n > 9999 ? 9999 : (int)n))     \
  __LANEWISE_DEFINE(T, int, ilogb, (T x), __LANEWISE_ILOGB(x, S, -__INT_MAX__ - 1))                           \
  __LANEWISE_DEFINE(T, long, lrint, (T x), __builtin_rint##S(x))                                              \
  __LANEWISE_DEFINE(T, long, lround, (T x), __builtin_round##S(x))                                            \
  __LANEWISE_DEFINE(T, long long, llrint, (T x), __builtin_rint##S(x))                                        \
  __LANEWISE_DEFINE(T, long long, llround, (T x), __builtin_round##S(x))                                      \
  __LANEWISE_DEFINE(T, T, frexp, (T x, int *exponent), *exponent = __builtin_amdgcn_frexp_exp##S(x),          \
                    __builtin_amdgcn_frexp_mant##S(x))                                                        \
  __LANEWISE_DEFINE(T, T, modf, (T x, T *whole), *whole = trunc(x),                                           \
                    copysign(__builtin_isinf(x) ? 0 : x - *whole, x))                                         \
  __LANEWISE_DEFINE(T, T, remquo, (T x, T y, int *low), *low = __lanewise_quotient(x, y), remainder(x, y))    \
  __LANEWISE_DEFINE(T, void, sincos, (T x, T *sine, T *cosine), (void)(*sine = sin(x), *cosine = cos(x)))     \
  __LANEWISE_DEFINE(T, void, sincospi, (T x, T *sine, T *cosine), (void)(*sine = sinpi(x), *cosine = cospi(x))) \
  __LANEWISE_DEVICE T abs(T x) { return __builtin_fabs##S(x); }                                               \
  __LANEWISE_DEVICE T pow(T x, int n) { return powi(x, n); }                                                  \
  __LANEWISE_TEST(T, isnan, (T x), x)                                                                         \
  __LANEWISE_TEST(T, isinf, (T x), x)                                                                         \
  __LANEWISE_TEST(T, isfinite, (T x), x)                                                                      \
  __LANEWISE_TEST(T, isnormal, (T x), x)                                                                      \
  __LANEWISE_TEST(T, signbit, (T x), x)

__LANEWISE_DEVICE double __lanewise_quotient(double x, double y) { return __LANEWISE_COMPUTE2(quotient, x, y); }
__LANEWISE_DEVICE double __lanewise_bessel_j(double order, double x) { return __LANEWISE_COMPUTE2(jn, order, x); }
__LANEWISE_DEVICE double __lanewise_bessel_y(double order, double x) { return __LANEWISE_COMPUTE2(yn, order, x); }
__LANEWISE_DEVICE double __lanewise_bessel_i(double order, double x) { return __LANEWISE_COMPUTE2(in, order, x); }

template <class T> __LANEWISE_DEVICE double __lanewise_norm(int count, const T *elements) {
  double squares = 0;
  for (int index = 0; index < count; index++) squares += (double)elements[index] * elements[index];
  return __builtin_sqrt(squares);
}

__LANEWISE_MATHS(double, )
__LANEWISE_MATHS(float, f)

__LANEWISE_DEVICE _Float16 fma(_Float16 x, _Float16 y, _Float16 z) { return __builtin_fmaf16(x, y, z); }
__LANEWISE_DEVICE double nan(const char *) { return __builtin_nan(""); }
__LANEWISE_DEVICE float nanf(const char *) { return __builtin_nanf(""); }
__LANEWISE_DEVICE float fdividef(float x, float y) { return x / y; }
__LANEWISE_DEVICE int abs(int x) { return x < 0 ? -x : x; }
__LANEWISE_DEVICE long abs(long x) { return x < 0 ? -x : x; }
__LANEWISE_DEVICE long long abs(long long x) { return x < 0 ? -x : x; }
__LANEWISE_DEVICE long labs(long x) { return abs(x); }
__LANEWISE_DEVICE long long llabs(long long x) { return abs(x); }

// As in C++, integers and arguments of mixed types count as doubles.
#define __LANEWISE_SHARE(name) \
  namespace std {              \
  using ::name;                \
  using ::name##f;             \
  }
#define __LANEWISE_PROMOTE_UNARY(_, name, ...)                                                    \
  template <class X> __LANEWISE_DEVICE __lanewise::When<__lanewise::isInteger<X>, double> name(X x) { \
    return name((double)x);                                                                       \
  }                                                                                               \
  __LANEWISE_SHARE(name)
#define __LANEWISE_PROMOTE_BINARY(_, name, ...)                                                                 \
  template <class X, class Y>                                                                                   \
  __LANEWISE_DEVICE __lanewise::When<__lanewise::isNumber<X> && __lanewise::isNumber<Y>, double> name(X x, Y y) { \
    return name((double)x, (double)y);                                                                          \
  }                                                                                                             \
  __LANEWISE_SHARE(name)

__LANEWISE_STANDARD_UNARY(__LANEWISE_PROMOTE_UNARY, , )
__LANEWISE_STANDARD_BINARY(__LANEWISE_PROMOTE_BINARY, , )

template <class X, class Y, class Z>
__LANEWISE_DEVICE
__lanewise::When<__lanewise::isNumber<X> && __lanewise::isNumber<Y> && __lanewise::isNumber<Z>, double>
fma(X x, Y y, Z z) {
  return fma((double)x, (double)y, (double)z);
}

__LANEWISE_SHARE(fma)
__LANEWISE_SHARE(frexp)
__LANEWISE_SHARE(ilogb)
__LANEWISE_SHARE(ldexp)
__LANEWISE_SHARE(llrint)
__LANEWISE_SHARE(llround)
__LANEWISE_SHARE(lrint)
__LANEWISE_SHARE(lround)
__LANEWISE_SHARE(modf)
__LANEWISE_SHARE(nan)
__LANEWISE_SHARE(remquo)
__LANEWISE_SHARE(scalbln)
__LANEWISE_SHARE(scalbn)

namespace std {
using ::abs;
using ::isfinite;
using ::isinf;
using ::isnan;
using ::isnormal;
using ::labs;
using ::llabs;
using ::signbit;
} // namespace std

// Templates this general lose to std::min, and to any that a program defines for itself.
#define __LANEWISE_EXTREME(name, isBeyond)                                                           \
  template <class X, class Y, class = __lanewise::When<__lanewise::isNumber<X> && __lanewise::isNumber<Y>>> \
  __LANEWISE_ANYWHERE constexpr auto name(X x, Y y) -> decltype(x + y) {                             \
    using Result = decltype(x + y);                                                                  \
    if constexpr (__is_same(Result, float)) return __builtin_f##name##f(x, y);                       \
    else if constexpr (__is_same(Result, double)) return __builtin_f##name(x, y);                    \
    else return (Result)y isBeyond(Result) x ? y : x;                                                \
  }
__LANEWISE_EXTREME(min, <)
__LANEWISE_EXTREME(max, >)

// The fast intrinsics are the hardware's own approximations.
__LANEWISE_DEVICE float __log2f(float x) { return __builtin_log2f(x); }
__LANEWISE_DEVICE float __logf(float x) { return __builtin_log2f(x) * 0.693147181f; }
__LANEWISE_DEVICE float __log10f(float x) { return __builtin_log2f(x) * 0.301029996f; }
__LANEWISE_DEVICE float __exp2f(float x) { return __builtin_exp2f(x); }
__LANEWISE_DEVICE float __expf(float x) { return __builtin_exp2f(x * 1.44269504f); }
__LANEWISE_DEVICE float __exp10f(float x) { return __builtin_exp2f(x * 3.32192809f); }
__LANEWISE_DEVICE float __powf(float x, float y) { return powf(x, y); }
__LANEWISE_DEVICE float __sinf(float x) { return __builtin_sinf(x); }
__LANEWISE_DEVICE float __cosf(float x) { return __builtin_cosf(x); }
__LANEWISE_DEVICE float __tanf(float x) { return __builtin_sinf(x) * __builtin_amdgcn_rcpf(__builtin_cosf(x)); }
__LANEWISE_DEVICE void __sincosf(float x, float *sine, float *cosine) { *sine = __sinf(x), *cosine = __cosf(x); }
__LANEWISE_DEVICE float __fdividef(float x, float y) { return x / y; }
__LANEWISE_DEVICE float __saturatef(float x) { return __builtin_fminf(__builtin_fmaxf(x, 0), 1); }
__LANEWISE_DEVICE float __frsqrt_rn(float x) { return rsqrtf(x); }

// Each of these rounds once, and is never fused with a neighbour.
#define __LANEWISE_ROUNDED(T, name, parameters, value) \
  __LANEWISE_DEVICE T name##_rn parameters {           \
    _Pragma("clang fp contract(off)") return value;    \
  }
#define __LANEWISE_ROUNDED_ARITHMETIC(T, prefix, S)          \
  __LANEWISE_ROUNDED(T, prefix##add, (T x, T y), x + y)      \
  __LANEWISE_ROUNDED(T, prefix##sub, (T x, T y), x - y)      \
  __LANEWISE_ROUNDED(T, prefix##mul, (T x, T y), x * y)      \
  __LANEWISE_ROUNDED(T, prefix##div, (T x, T y), x / y)      \
  __LANEWISE_ROUNDED(T, prefix##rcp, (T x), 1 / x)           \
  __LANEWISE_ROUNDED(T, prefix##sqrt, (T x), __builtin_sqrt##S(x)) \
  __LANEWISE_ROUNDED(T, __fma##S, (T x, T y, T z), __builtin_fma##S(x, y, z))
__LANEWISE_ROUNDED_ARITHMETIC(float, __f, f)
__LANEWISE_ROUNDED_ARITHMETIC(double, __d, )
