// What the other device headers are written with. None of it needs a C++ library.
#pragma once
#pragma clang system_header

#include <hip/qualifiers.h>
#include <lanewise/services.h>
#include <stddef.h>
#include <stdint.h>

#define __LANEWISE_DEVICE static __device__ __LANEWISE_INLINE
#define __LANEWISE_ANYWHERE __host__ __device__ __LANEWISE_INLINE

namespace __lanewise {

template <bool Condition, class T> struct Enable {};
template <class T> struct Enable<true, T> {
  using Type = T;
};

// T, for overloads that exist only under a condition.
template <bool Condition, class T = void> using When = typename Enable<Condition, T>::Type;

// T, for a parameter that takes no part in deducing it.
template <class T> using Given = When<sizeof(T) != 0, T>;

template <class T> constexpr bool isNumber = __is_arithmetic(T) || __is_enum(T);
template <class T> constexpr bool isInteger = __is_integral(T) || __is_enum(T);
template <class T> constexpr bool isFloat = __is_floating_point(T);

enum class Rounding { down, up, towardZero };

// What to add to the bits of a float that was rounded to nearest, to get the result of another rounding.
__LANEWISE_ANYWHERE constexpr int correctionFor(Rounding rounding, bool isNegative, bool wentUp, bool wentDown) {
  const bool wantsDown = rounding == Rounding::down || (rounding == Rounding::towardZero && !isNegative);
  const int step = wantsDown ? -wentUp : wentDown;
  return isNegative ? -step : step;
}

} // namespace __lanewise
