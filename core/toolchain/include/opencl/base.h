// What the other OpenCL headers are written with: loops over types, and ways to make vector functions of scalar ones.
#pragma once
#pragma clang system_header

#include <lanewise/services.h>

#define __LANEWISE_BUILT_IN static __LANEWISE_INLINE __attribute__((overloadable))

// Each of these applies the macro M to every member of a list, and to the other arguments.
#define __LANEWISE_WIDTHS(M, ...) \
  M(2, __VA_ARGS__) M(3, __VA_ARGS__) M(4, __VA_ARGS__) M(8, __VA_ARGS__) M(16, __VA_ARGS__)
#define __LANEWISE_SHAPES(M, ...) M(, __VA_ARGS__) __LANEWISE_WIDTHS(M, __VA_ARGS__)
#define __LANEWISE_FLOATS(M, ...) M(float, __VA_ARGS__) M(double, __VA_ARGS__) M(half, __VA_ARGS__)
#define __LANEWISE_INTEGERS(M, ...)                                                         \
  M(char, __VA_ARGS__) M(uchar, __VA_ARGS__) M(short, __VA_ARGS__) M(ushort, __VA_ARGS__) \
  M(int, __VA_ARGS__) M(uint, __VA_ARGS__) M(long, __VA_ARGS__) M(ulong, __VA_ARGS__)
#define __LANEWISE_TYPES(M, ...) __LANEWISE_INTEGERS(M, __VA_ARGS__) __LANEWISE_FLOATS(M, __VA_ARGS__)

#if __OPENCL_C_VERSION__ == 200 || defined(__opencl_c_generic_address_space)
#define __LANEWISE_WRITABLE_SPACES(M, ...) M(__generic, __VA_ARGS__)
#else
#define __LANEWISE_WRITABLE_SPACES(M, ...) M(__global, __VA_ARGS__) M(__local, __VA_ARGS__) M(__private, __VA_ARGS__)
#endif
#define __LANEWISE_READABLE_SPACES(M, ...) M(__constant, __VA_ARGS__) __LANEWISE_WRITABLE_SPACES(M, __VA_ARGS__)

// Runs a statement for each index i of a vector. Without optimisation, clang 18 crashes on a variable index into three
// elements.
#define __LANEWISE_FOR(N, statement) __LANEWISE_FOR_##N(N, statement)
#define __LANEWISE_FOR_2 __LANEWISE_LOOP
#define __LANEWISE_FOR_3(N, statement) \
  __LANEWISE_AT(0, statement) __LANEWISE_AT(1, statement) __LANEWISE_AT(2, statement)
#define __LANEWISE_FOR_4 __LANEWISE_LOOP
#define __LANEWISE_FOR_8 __LANEWISE_LOOP
#define __LANEWISE_FOR_16 __LANEWISE_LOOP
#define __LANEWISE_LOOP(N, statement) for (int i = 0; i < N; i++) statement;
#define __LANEWISE_AT(index, statement) { enum { i = index }; statement; }

// A function body that computes `element` for each index i.
#define __LANEWISE_BY_ELEMENT(Result, N, element) \
  {                                               \
    Result##N result;                             \
    __LANEWISE_FOR(N, result[i] = (element))      \
    return result;                                \
  }

// A scalar argument beside vectors needs no overload of its own: clang widens it.
#define __LANEWISE_LIFT1(N, Result, name, X) \
  __LANEWISE_BUILT_IN Result##N name(X##N x) __LANEWISE_BY_ELEMENT(Result, N, name(x[i]))
#define __LANEWISE_LIFT2(N, Result, name, X, Y) \
  __LANEWISE_BUILT_IN Result##N name(X##N x, Y##N y) __LANEWISE_BY_ELEMENT(Result, N, name(x[i], y[i]))
#define __LANEWISE_LIFT3(N, T, name) \
  __LANEWISE_BUILT_IN T##N name(T##N x, T##N y, T##N z) __LANEWISE_BY_ELEMENT(T, N, name(x[i], y[i], z[i]))

// These define a function of x, y and z by its value for scalars, and with it those for vectors.
#define __LANEWISE_FUNCTION1(Result, name, X, ...)                \
  __LANEWISE_BUILT_IN Result name(X x) { return __VA_ARGS__; }    \
  __LANEWISE_WIDTHS(__LANEWISE_LIFT1, Result, name, X)
#define __LANEWISE_FUNCTION2(Result, name, X, Y, ...)                  \
  __LANEWISE_BUILT_IN Result name(X x, Y y) { return __VA_ARGS__; }    \
  __LANEWISE_WIDTHS(__LANEWISE_LIFT2, Result, name, X, Y)
#define __LANEWISE_UNARY(T, name, ...) __LANEWISE_FUNCTION1(T, name, T, __VA_ARGS__)
#define __LANEWISE_BINARY(T, name, ...) __LANEWISE_FUNCTION2(T, name, T, T, __VA_ARGS__)
#define __LANEWISE_TERNARY(T, name, ...)                            \
  __LANEWISE_BUILT_IN T name(T x, T y, T z) { return __VA_ARGS__; } \
  __LANEWISE_WIDTHS(__LANEWISE_LIFT3, T, name)

// The range of an integer type.
#define __LANEWISE_HIGHEST(T) ((T)(~0ul >> (64 - 8 * sizeof(T) + ((T)-1 < 0))))
#define __LANEWISE_LOWEST(T) ((T) ~__LANEWISE_HIGHEST(T))
