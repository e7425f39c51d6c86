// What the two 16-bit float types are built from.
#pragma once
#pragma clang system_header

#include <hip/device/conversions.h>
#include <hip/hip_vector_types.h>

namespace __lanewise {

// An inexact result gets an odd last bit, so that rounding it again, to fewer bits, is as good as rounding once.
template <class From> __LANEWISE_ANYWHERE float toOddFloat(From x) {
  if constexpr (sizeof(From) <= 2 || __is_same(From, float)) {
    return x;
  } else if constexpr (__is_enum(From)) {
    return toOddFloat((long long)x);
  } else {
    const uint32_t below = __builtin_bit_cast(uint32_t, convert<float>(x, Rounding::down));
    const uint32_t above = __builtin_bit_cast(uint32_t, convert<float>(x, Rounding::up));
    return __builtin_bit_cast(float, below & 1 ? below : above);
  }
}

template <class Narrow> __LANEWISE_ANYWHERE Narrow narrow(float x, Rounding rounding) {
  const Narrow nearest = x;
  const int correction = correctionFor(rounding, x < 0, (float)nearest > x, (float)nearest < x);
  return __builtin_bit_cast(Narrow, (uint16_t)(__builtin_bit_cast(uint16_t, nearest) + correction));
}

__LANEWISE_ANYWHERE constexpr uint16_t toBfloatBits(float x) {
  const uint32_t bits = __builtin_bit_cast(uint32_t, x);
  const uint32_t quietBit = 0x40;
  return x != x ? (bits >> 16) | quietBit : (bits + 0x7fff + ((bits >> 16) & 1)) >> 16;
}

__LANEWISE_ANYWHERE constexpr float fromBfloatBits(uint16_t bits) {
  return __builtin_bit_cast(float, (uint32_t)bits << 16);
}

} // namespace __lanewise

// A float has more than twice their bits, so computing in floats gives the correctly rounded result.
#define __LANEWISE_NARROW_ARITHMETIC(Type, op)                                                   \
  __LANEWISE_ANYWHERE Type operator op(Type a, Type b) { return Type((float)a op(float) b); }    \
  __LANEWISE_ANYWHERE Type &operator op##=(Type &a, Type b) { return a = a op b; }

#define __LANEWISE_NARROW_OPERATORS(Type)                                        \
  __LANEWISE_NARROW_ARITHMETIC(Type, +)                                          \
  __LANEWISE_NARROW_ARITHMETIC(Type, -)                                          \
  __LANEWISE_NARROW_ARITHMETIC(Type, *)                                          \
  __LANEWISE_NARROW_ARITHMETIC(Type, /)                                          \
  __LANEWISE_ANYWHERE Type operator+(Type a) { return a; }                       \
  __LANEWISE_ANYWHERE Type operator-(Type a) { return Type(-(float)a); }         \
  __LANEWISE_ANYWHERE Type &operator++(Type &a) { return a += Type(1.0f); }      \
  __LANEWISE_ANYWHERE Type &operator--(Type &a) { return a -= Type(1.0f); }      \
  __LANEWISE_ANYWHERE Type operator++(Type &a, int) {                            \
    const Type before = a;                                                       \
    return ++a, before;                                                          \
  }                                                                              \
  __LANEWISE_ANYWHERE Type operator--(Type &a, int) {                            \
    const Type before = a;                                                       \
    return --a, before;                                                          \
  }
