// The functions of a 16-bit float type and of its pair. This is included once for each type, after defining:
//   __LANEWISE_ONE                    the type
//   __LANEWISE_TWO                    the pair, which is defined here
//   __LANEWISE_RAW_TWO                the pair as bits
//   __LANEWISE_NAMED(before, after)   a name with the type's word in its middle, as in __float2half_rn
#pragma clang system_header

struct alignas(4) __LANEWISE_TWO {
  __LANEWISE_ONE x, y;
  __LANEWISE_TWO() = default;
  __LANEWISE_ANYWHERE constexpr __LANEWISE_TWO(__LANEWISE_ONE x, __LANEWISE_ONE y) : x(x), y(y) {}
  __LANEWISE_ANYWHERE __LANEWISE_TWO(__LANEWISE_RAW_TWO raw) { *this = __builtin_bit_cast(__LANEWISE_TWO, raw); }
  __LANEWISE_ANYWHERE operator __LANEWISE_RAW_TWO() const { return __builtin_bit_cast(__LANEWISE_RAW_TWO, *this); }
};

#define __LANEWISE_TO_ONE __LANEWISE_ANYWHERE __LANEWISE_ONE
#define __LANEWISE_TO_TWO __LANEWISE_ANYWHERE __LANEWISE_TWO

// Conversions

#define __LANEWISE_NARROWING(name, From, suffix, rounding)                                                    \
  __LANEWISE_TO_ONE __LANEWISE_NAMED(name, suffix)(From x) {                                                  \
    return __lanewise::narrow<__LANEWISE_ONE>(__lanewise::toOddFloat(x), __lanewise::Rounding::rounding);     \
  }
#define __LANEWISE_NARROWINGS(name, From)                             \
  __LANEWISE_TO_ONE __LANEWISE_NAMED(name, _rn)(From x) { return x; } \
  __LANEWISE_NARROWING(name, From, _rz, towardZero)                   \
  __LANEWISE_NARROWING(name, From, _rd, down)                         \
  __LANEWISE_NARROWING(name, From, _ru, up)
#define __LANEWISE_WIDENING(name, To, round) \
  __LANEWISE_ANYWHERE To __LANEWISE_NAMED(__, name)(__LANEWISE_ONE x) { return __lanewise::saturate<To>(round(x)); }
#define __LANEWISE_NARROW_INTEGER(name, Integer)                \
  __LANEWISE_NARROWINGS(__##name##2, Integer)                   \
  __LANEWISE_WIDENING(2##name##_rn, Integer, __builtin_rintf)   \
  __LANEWISE_WIDENING(2##name##_rz, Integer, __builtin_truncf)  \
  __LANEWISE_WIDENING(2##name##_rd, Integer, __builtin_floorf)  \
  __LANEWISE_WIDENING(2##name##_ru, Integer, __builtin_ceilf)

__LANEWISE_NARROWINGS(__float2, float)
__LANEWISE_NARROW_INTEGER(short, short)
__LANEWISE_NARROW_INTEGER(ushort, unsigned short)
__LANEWISE_NARROW_INTEGER(int, int)
__LANEWISE_NARROW_INTEGER(uint, unsigned)
__LANEWISE_NARROW_INTEGER(ll, long long)
__LANEWISE_NARROW_INTEGER(ull, unsigned long long)

__LANEWISE_TO_ONE __LANEWISE_NAMED(__float2, )(float x) { return x; }
__LANEWISE_TO_ONE __LANEWISE_NAMED(__double2, )(double x) { return x; }
__LANEWISE_ANYWHERE float __LANEWISE_NAMED(__, 2float)(__LANEWISE_ONE x) { return x; }

__LANEWISE_TO_ONE __LANEWISE_NAMED(__short_as_, )(short bits) { return __builtin_bit_cast(__LANEWISE_ONE, bits); }
__LANEWISE_TO_ONE __LANEWISE_NAMED(__ushort_as_, )(uint16_t bits) { return __builtin_bit_cast(__LANEWISE_ONE, bits); }
__LANEWISE_ANYWHERE short __LANEWISE_NAMED(__, _as_short)(__LANEWISE_ONE x) { return __builtin_bit_cast(short, x); }
__LANEWISE_ANYWHERE uint16_t __LANEWISE_NAMED(__, _as_ushort)(__LANEWISE_ONE x) {
  return __builtin_bit_cast(uint16_t, x);
}

// Packing and unpacking

__LANEWISE_TO_TWO __LANEWISE_NAMED(make_, 2)(__LANEWISE_ONE x, __LANEWISE_ONE y) { return {x, y}; }
__LANEWISE_TO_TWO __LANEWISE_NAMED(__halves2, 2)(__LANEWISE_ONE x, __LANEWISE_ONE y) { return {x, y}; }
__LANEWISE_TO_TWO __LANEWISE_NAMED(__floats2, 2_rn)(float x, float y) { return {x, y}; }
__LANEWISE_TO_TWO __LANEWISE_NAMED(__float2, 2_rn)(float both) { return {both, both}; }
__LANEWISE_TO_TWO __LANEWISE_NAMED(__float22, 2_rn)(float2 pair) { return {pair.x, pair.y}; }
__LANEWISE_TO_TWO __LANEWISE_NAMED(__low2, 2)(__LANEWISE_TWO a) { return {a.x, a.x}; }
__LANEWISE_TO_TWO __LANEWISE_NAMED(__high2, 2)(__LANEWISE_TWO a) { return {a.y, a.y}; }
__LANEWISE_TO_TWO __LANEWISE_NAMED(__lows2, 2)(__LANEWISE_TWO a, __LANEWISE_TWO b) { return {a.x, b.x}; }
__LANEWISE_TO_TWO __LANEWISE_NAMED(__highs2, 2)(__LANEWISE_TWO a, __LANEWISE_TWO b) { return {a.y, b.y}; }
__LANEWISE_TO_TWO __lowhigh2highlow(__LANEWISE_TWO a) { return {a.y, a.x}; }
__LANEWISE_TO_ONE __LANEWISE_NAMED(__low2, )(__LANEWISE_TWO a) { return a.x; }
__LANEWISE_TO_ONE __LANEWISE_NAMED(__high2, )(__LANEWISE_TWO a) { return a.y; }
__LANEWISE_ANYWHERE float __low2float(__LANEWISE_TWO a) { return a.x; }
__LANEWISE_ANYWHERE float __high2float(__LANEWISE_TWO a) { return a.y; }
__LANEWISE_ANYWHERE float2 __LANEWISE_NAMED(__, 22float2)(__LANEWISE_TWO a) { return {(float)a.x, (float)a.y}; }

// Arithmetic. Each function is followed by its form for pairs.

#define __LANEWISE_NARROW_UNARY(where, name, pairName, value)                             \
  where __LANEWISE_ONE name(__LANEWISE_ONE x) { return value; }                           \
  where __LANEWISE_TWO pairName(__LANEWISE_TWO a) { return {name(a.x), name(a.y)}; }
#define __LANEWISE_NARROW_BINARY(name, pairName, value)                        \
  __LANEWISE_TO_ONE name(__LANEWISE_ONE x, __LANEWISE_ONE y) { return value; } \
  __LANEWISE_TO_TWO pairName(__LANEWISE_TWO a, __LANEWISE_TWO b) { return {name(a.x, b.x), name(a.y, b.y)}; }
#define __LANEWISE_NARROW_TERNARY(name, pairName, value)                                         \
  __LANEWISE_TO_ONE name(__LANEWISE_ONE x, __LANEWISE_ONE y, __LANEWISE_ONE z) { return value; } \
  __LANEWISE_TO_TWO pairName(__LANEWISE_TWO a, __LANEWISE_TWO b, __LANEWISE_TWO c) {             \
    return {name(a.x, b.x, c.x), name(a.y, b.y, c.y)};                                           \
  }
#define __LANEWISE_SATURATED(value) __builtin_fminf(__builtin_fmaxf(value, 0), 1)
#define __LANEWISE_NARROW_OPERATION(name, op)                                                          \
  __LANEWISE_NARROW_BINARY(name, name##2, (float)x op(float) y)                                        \
  __LANEWISE_NARROW_BINARY(name##_rn, name##2_rn, name(x, y))                                          \
  __LANEWISE_NARROW_BINARY(name##_sat, name##2_sat, __LANEWISE_SATURATED(name(x, y)))                  \
  __LANEWISE_TO_TWO operator op(__LANEWISE_TWO a, __LANEWISE_TWO b) { return name##2(a, b); }          \
  __LANEWISE_TO_TWO &operator op##=(__LANEWISE_TWO &a, __LANEWISE_TWO b) { return a = name##2(a, b); } \
  __LANEWISE_TO_TWO &operator op##=(__LANEWISE_TWO &a, __LANEWISE_ONE b) { return a op##= {b, b}; }

__LANEWISE_NARROW_OPERATORS(__LANEWISE_ONE)
__LANEWISE_NARROW_OPERATION(__hadd, +)
__LANEWISE_NARROW_OPERATION(__hsub, -)
__LANEWISE_NARROW_OPERATION(__hmul, *)
__LANEWISE_NARROW_OPERATION(__hdiv, /)
__LANEWISE_NARROW_BINARY(__hmin, __hmin2, __builtin_fminf(x, y))
__LANEWISE_NARROW_BINARY(__hmax, __hmax2, __builtin_fmaxf(x, y))
__LANEWISE_NARROW_BINARY(__hmin_nan, __hmin2_nan, __builtin_isunordered((float)x, (float)y) ? x + y : __hmin(x, y))
__LANEWISE_NARROW_BINARY(__hmax_nan, __hmax2_nan, __builtin_isunordered((float)x, (float)y) ? x + y : __hmax(x, y))
__LANEWISE_NARROW_TERNARY(__hfma, __hfma2, __lanewise_fma(x, y, z))
__LANEWISE_NARROW_TERNARY(__hfma_sat, __hfma2_sat, __LANEWISE_SATURATED(__hfma(x, y, z)))
__LANEWISE_NARROW_UNARY(__LANEWISE_ANYWHERE, __hneg, __hneg2, -x)
__LANEWISE_NARROW_UNARY(__LANEWISE_ANYWHERE, __habs, __habs2, __builtin_fabsf(x))
__LANEWISE_TO_TWO __h2div(__LANEWISE_TWO a, __LANEWISE_TWO b) { return a / b; }
__LANEWISE_TO_TWO operator+(__LANEWISE_TWO a) { return a; }
__LANEWISE_TO_TWO operator-(__LANEWISE_TWO a) { return __hneg2(a); }

// Comparisons. Those that end in u also hold if an operand is NaN. For pairs they give 1 or 0 in each element,
// and those that start with __hb say whether both hold.

#define __LANEWISE_NARROW_COMPARISON(name, pairName, holds)                                                    \
  __LANEWISE_ANYWHERE bool __h##name(__LANEWISE_ONE x, __LANEWISE_ONE y) { return holds; }                     \
  __LANEWISE_TO_TWO __h##pairName(__LANEWISE_TWO a, __LANEWISE_TWO b) {                                        \
    return {__h##name(a.x, b.x), __h##name(a.y, b.y)};                                                         \
  }                                                                                                            \
  __LANEWISE_ANYWHERE bool __hb##pairName(__LANEWISE_TWO a, __LANEWISE_TWO b) {                                \
    return __h##name(a.x, b.x) && __h##name(a.y, b.y);                                                         \
  }
#define __LANEWISE_NARROW_COMPARISONS(name, op)                                                                \
  __LANEWISE_ANYWHERE bool operator op(__LANEWISE_ONE x, __LANEWISE_ONE y) { return (float)x op(float) y; }    \
  __LANEWISE_NARROW_COMPARISON(name, name##2, !__hisnan(x) && !__hisnan(y) && x op y)                          \
  __LANEWISE_NARROW_COMPARISON(name##u, name##u2, __hisnan(x) || __hisnan(y) || x op y)

__LANEWISE_ANYWHERE bool __hisnan(__LANEWISE_ONE x) { return __builtin_isnan((float)x); }
__LANEWISE_ANYWHERE int __hisinf(__LANEWISE_ONE x) { return __builtin_isinf((float)x); }
__LANEWISE_TO_TWO __hisnan2(__LANEWISE_TWO a) { return {__hisnan(a.x), __hisnan(a.y)}; }
__LANEWISE_TO_TWO __hisinf2(__LANEWISE_TWO a) { return {__hisinf(a.x), __hisinf(a.y)}; }
__LANEWISE_NARROW_COMPARISONS(eq, ==)
__LANEWISE_NARROW_COMPARISONS(ne, !=)
__LANEWISE_NARROW_COMPARISONS(lt, <)
__LANEWISE_NARROW_COMPARISONS(le, <=)
__LANEWISE_NARROW_COMPARISONS(gt, >)
__LANEWISE_NARROW_COMPARISONS(ge, >=)
__LANEWISE_ANYWHERE bool operator==(__LANEWISE_TWO a, __LANEWISE_TWO b) { return __hbeq2(a, b); }
__LANEWISE_ANYWHERE bool operator!=(__LANEWISE_TWO a, __LANEWISE_TWO b) { return !__hbeq2(a, b); }
__LANEWISE_ANYWHERE bool operator<(__LANEWISE_TWO a, __LANEWISE_TWO b) { return __hblt2(a, b); }
__LANEWISE_ANYWHERE bool operator<=(__LANEWISE_TWO a, __LANEWISE_TWO b) { return __hble2(a, b); }
__LANEWISE_ANYWHERE bool operator>(__LANEWISE_TWO a, __LANEWISE_TWO b) { return __hbgt2(a, b); }
__LANEWISE_ANYWHERE bool operator>=(__LANEWISE_TWO a, __LANEWISE_TWO b) { return __hbge2(a, b); }

#ifdef __HIP__
#define __LANEWISE_NARROW_MATHS(name) __LANEWISE_NARROW_UNARY(__LANEWISE_DEVICE, h##name, h2##name, name##f(x))

__LANEWISE_NARROW_MATHS(ceil)
__LANEWISE_NARROW_MATHS(floor)
__LANEWISE_NARROW_MATHS(trunc)
__LANEWISE_NARROW_MATHS(rint)
__LANEWISE_NARROW_MATHS(sqrt)
__LANEWISE_NARROW_MATHS(rsqrt)
__LANEWISE_NARROW_MATHS(sin)
__LANEWISE_NARROW_MATHS(cos)
__LANEWISE_NARROW_MATHS(tanh)
__LANEWISE_NARROW_MATHS(exp)
__LANEWISE_NARROW_MATHS(exp2)
__LANEWISE_NARROW_MATHS(exp10)
__LANEWISE_NARROW_MATHS(log)
__LANEWISE_NARROW_MATHS(log2)
__LANEWISE_NARROW_MATHS(log10)
__LANEWISE_NARROW_UNARY(__LANEWISE_DEVICE, hrcp, h2rcp, 1 / (float)x)

// No target has an atomic addition for one element.
__LANEWISE_DEVICE __LANEWISE_ONE atomicAdd(__LANEWISE_ONE *address, __LANEWISE_ONE value) {
  uint16_t *bits = reinterpret_cast<uint16_t *>(address);
  uint16_t seen = __atomic_load_n(bits, __ATOMIC_RELAXED);
  uint16_t sum;
  do sum = __builtin_bit_cast(uint16_t, __builtin_bit_cast(__LANEWISE_ONE, seen) + value);
  while (!__atomic_compare_exchange_n(bits, &seen, sum, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED));
  return __builtin_bit_cast(__LANEWISE_ONE, seen);
}
__LANEWISE_DEVICE __LANEWISE_TWO atomicAdd(__LANEWISE_TWO *address, __LANEWISE_TWO value) {
  return {atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y)};
}
__LANEWISE_DEVICE __LANEWISE_ONE unsafeAtomicAdd(__LANEWISE_ONE *address, __LANEWISE_ONE value) {
  return atomicAdd(address, value);
}
__LANEWISE_DEVICE __LANEWISE_TWO unsafeAtomicAdd(__LANEWISE_TWO *address, __LANEWISE_TWO value) {
  return atomicAdd(address, value);
}
#endif

#undef __LANEWISE_ONE
#undef __LANEWISE_TWO
#undef __LANEWISE_RAW_TWO
#undef __LANEWISE_NAMED
