// Relational functions and shuffles. As with the operators, true is 1 for a scalar and -1 in a vector.
#pragma once
#pragma clang system_header

#include <opencl/maths.h>

#define __LANEWISE_TESTS(T, Result, Bits, smallest)                                        \
  __LANEWISE_BUILT_IN Result isequal(T x, T y) { return x == y; }                          \
  __LANEWISE_BUILT_IN Result isnotequal(T x, T y) { return x != y; }                       \
  __LANEWISE_BUILT_IN Result isgreater(T x, T y) { return x > y; }                         \
  __LANEWISE_BUILT_IN Result isgreaterequal(T x, T y) { return x >= y; }                   \
  __LANEWISE_BUILT_IN Result isless(T x, T y) { return x < y; }                            \
  __LANEWISE_BUILT_IN Result islessequal(T x, T y) { return x <= y; }                      \
  __LANEWISE_BUILT_IN Result islessgreater(T x, T y) { return (x < y) | (x > y); }         \
  __LANEWISE_BUILT_IN Result isordered(T x, T y) { return (x == x) & (y == y); }           \
  __LANEWISE_BUILT_IN Result isunordered(T x, T y) { return (x != x) | (y != y); }         \
  __LANEWISE_BUILT_IN Result isnan(T x) { return x != x; }                                 \
  __LANEWISE_BUILT_IN Result isinf(T x) { return fabs(x) == (T)INFINITY; }                 \
  __LANEWISE_BUILT_IN Result isfinite(T x) { return fabs(x) < (T)INFINITY; }               \
  __LANEWISE_BUILT_IN Result isnormal(T x) { return isfinite(x) & (fabs(x) >= smallest); } \
  __LANEWISE_BUILT_IN Result signbit(T x) { return as_##Bits(x) < (Bits)0; }
#define __LANEWISE_VECTOR_TESTS(N, T, Bits, smallest) __LANEWISE_TESTS(T##N, Bits##N, Bits##N, smallest)
#define __LANEWISE_TESTS_OF_TYPE(T, Bits, smallest) \
  __LANEWISE_TESTS(T, int, Bits, smallest) __LANEWISE_WIDTHS(__LANEWISE_VECTOR_TESTS, T, Bits, smallest)

__LANEWISE_TESTS_OF_TYPE(float, int, FLT_MIN)
__LANEWISE_TESTS_OF_TYPE(double, long, DBL_MIN)
__LANEWISE_TESTS_OF_TYPE(half, short, HALF_MIN)

#define __LANEWISE_VECTOR_VOTES(N, T)            \
  __LANEWISE_BUILT_IN int any(T##N x) {          \
    T bits = 0;                                  \
    __LANEWISE_FOR(N, bits |= x[i])              \
    return bits < 0;                             \
  }                                              \
  __LANEWISE_BUILT_IN int all(T##N x) { return !any(~x); }
#define __LANEWISE_VOTES(T)                           \
  __LANEWISE_BUILT_IN int any(T x) { return x < 0; }  \
  __LANEWISE_BUILT_IN int all(T x) { return x < 0; }  \
  __LANEWISE_WIDTHS(__LANEWISE_VECTOR_VOTES, T)

__LANEWISE_VOTES(char)
__LANEWISE_VOTES(short)
__LANEWISE_VOTES(int)
__LANEWISE_VOTES(long)

// Bits is the signed integer of the same size. A vector's condition is the top bit of each element.
#define __LANEWISE_SELECTIONS(N, T, Bits)                                                            \
  __LANEWISE_BUILT_IN T##N select(T##N a, T##N b, Bits##N c) { return c ? b : a; }                   \
  __LANEWISE_BUILT_IN T##N select(T##N a, T##N b, u##Bits##N c) { return as_##Bits##N(c) ? b : a; }  \
  __LANEWISE_BUILT_IN T##N bitselect(T##N a, T##N b, T##N c) {                                       \
    const Bits##N mask = as_##Bits##N(c);                                                            \
    return as_##T##N((Bits##N)((as_##Bits##N(a) & ~mask) | (as_##Bits##N(b) & mask)));               \
  }

#define __LANEWISE_SHUFFLE(From, N, T, Bits)                                                    \
  __LANEWISE_BUILT_IN T##N shuffle(T##From a, u##Bits##N picks)                                 \
      __LANEWISE_BY_ELEMENT(T, N, a[picks[i] % From])                                           \
  __LANEWISE_BUILT_IN T##N shuffle2(T##From a, T##From b, u##Bits##N picks)                     \
      __LANEWISE_BY_ELEMENT(T, N, (picks[i] & From ? b : a)[picks[i] % From])
#define __LANEWISE_SHUFFLES(...)                                                 \
  __LANEWISE_SHUFFLE(2, __VA_ARGS__) __LANEWISE_SHUFFLE(4, __VA_ARGS__)          \
  __LANEWISE_SHUFFLE(8, __VA_ARGS__) __LANEWISE_SHUFFLE(16, __VA_ARGS__)
#define __LANEWISE_CHOICES(...)                                                  \
  __LANEWISE_SHAPES(__LANEWISE_SELECTIONS, __VA_ARGS__)                          \
  __LANEWISE_SHUFFLES(2, __VA_ARGS__) __LANEWISE_SHUFFLES(4, __VA_ARGS__)        \
  __LANEWISE_SHUFFLES(8, __VA_ARGS__) __LANEWISE_SHUFFLES(16, __VA_ARGS__)

__LANEWISE_CHOICES(char, char)
__LANEWISE_CHOICES(uchar, char)
__LANEWISE_CHOICES(short, short)
__LANEWISE_CHOICES(ushort, short)
__LANEWISE_CHOICES(half, short)
__LANEWISE_CHOICES(int, int)
__LANEWISE_CHOICES(uint, int)
__LANEWISE_CHOICES(float, int)
__LANEWISE_CHOICES(long, long)
__LANEWISE_CHOICES(ulong, long)
__LANEWISE_CHOICES(double, long)
