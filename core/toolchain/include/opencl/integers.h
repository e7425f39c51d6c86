// Integer functions.
#pragma once
#pragma clang system_header

#include <opencl/base.h>

// Wide holds every sum and product of two T, and Signed also their difference.
#define __LANEWISE_CLAMPED(T, value) \
  ((value) > __LANEWISE_HIGHEST(T) ? __LANEWISE_HIGHEST(T) \
   : (value) < __LANEWISE_LOWEST(T) ? __LANEWISE_LOWEST(T) : (value))
#define __LANEWISE_INTEGER_FUNCTIONS(T, Unsigned, bits, Wide, Signed)                                      \
  __LANEWISE_FUNCTION1(Unsigned, abs, T, x < 0 ? -(Unsigned)x : x)                                         \
  __LANEWISE_FUNCTION2(Unsigned, abs_diff, T, T, x < y ? (Unsigned)y - x : (Unsigned)x - y)                \
  __LANEWISE_BINARY(T, min, y < x ? y : x)                                                                 \
  __LANEWISE_BINARY(T, max, y > x ? y : x)                                                                 \
  __LANEWISE_TERNARY(T, clamp, min(max(x, y), z))                                                          \
  __LANEWISE_BINARY(T, add_sat, __LANEWISE_CLAMPED(T, (Wide)x + y))                                        \
  __LANEWISE_BINARY(T, sub_sat, __LANEWISE_CLAMPED(T, (Signed)x - y))                                      \
  __LANEWISE_TERNARY(T, mad_sat, __LANEWISE_CLAMPED(T, (Wide)x * y + z))                                   \
  __LANEWISE_BINARY(T, hadd, (x >> 1) + (y >> 1) + (x & y & 1))                                            \
  __LANEWISE_BINARY(T, rhadd, (x >> 1) + (y >> 1) + ((x | y) & 1))                                         \
  __LANEWISE_BINARY(T, mul_hi, (Wide)x * y >> bits)                                                        \
  __LANEWISE_TERNARY(T, mad_hi, (Unsigned)mul_hi(x, y) + z)                                                \
  __LANEWISE_BINARY(T, rotate, __builtin_rotateleft##bits(x, y))                                           \
  __LANEWISE_UNARY(T, popcount, __builtin_popcountl((Unsigned)x))                                          \
  __LANEWISE_UNARY(T, clz, x == 0 ? bits : __builtin_clzl((Unsigned)x) - (64 - bits))                      \
  __LANEWISE_UNARY(T, ctz, x == 0 ? bits : __builtin_ctzl(x))

__LANEWISE_INTEGER_FUNCTIONS(char, uchar, 8, int, int)
__LANEWISE_INTEGER_FUNCTIONS(uchar, uchar, 8, int, int)
__LANEWISE_INTEGER_FUNCTIONS(short, ushort, 16, int, int)
__LANEWISE_INTEGER_FUNCTIONS(ushort, ushort, 16, uint, int)
__LANEWISE_INTEGER_FUNCTIONS(int, uint, 32, long, long)
__LANEWISE_INTEGER_FUNCTIONS(uint, uint, 32, ulong, long)
__LANEWISE_INTEGER_FUNCTIONS(long, ulong, 64, __int128, __int128)
__LANEWISE_INTEGER_FUNCTIONS(ulong, ulong, 64, unsigned __int128, __int128)

__LANEWISE_BINARY(int, mul24, (uint)(x << 8 >> 8) * (y << 8 >> 8))
__LANEWISE_BINARY(uint, mul24, (x & 0xffffff) * (y & 0xffffff))
__LANEWISE_TERNARY(int, mad24, (uint)mul24(x, y) + z)
__LANEWISE_TERNARY(uint, mad24, mul24(x, y) + z)

#define __LANEWISE_UPSAMPLE(Result, High, Low) \
  __LANEWISE_FUNCTION2(Result, upsample, High, Low, (Result)x << 8 * sizeof(Low) | y)

__LANEWISE_UPSAMPLE(short, char, uchar)
__LANEWISE_UPSAMPLE(ushort, uchar, uchar)
__LANEWISE_UPSAMPLE(int, short, ushort)
__LANEWISE_UPSAMPLE(uint, ushort, ushort)
__LANEWISE_UPSAMPLE(long, int, uint)
__LANEWISE_UPSAMPLE(ulong, uint, uint)
