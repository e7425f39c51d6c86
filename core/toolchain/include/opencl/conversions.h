// convert_T, with saturation and rounding. Conversions to floats with a directed rounding are not here.
#pragma once
#pragma clang system_header

#include <opencl/maths.h>

#define __LANEWISE_PLAIN_CONVERSION(N, To, suffix, From) \
  __LANEWISE_BUILT_IN To##N convert_##To##N##suffix(From##N x) { return __builtin_convertvector(x, To##N); }
#define __LANEWISE_PLAIN_CONVERSIONS(From, To, suffix)                   \
  __LANEWISE_BUILT_IN To convert_##To##suffix(From x) { return x; }      \
  __LANEWISE_WIDTHS(__LANEWISE_PLAIN_CONVERSION, To, suffix, From)

#define __LANEWISE_SATURATING_CONVERSION(N, To, From) \
  __LANEWISE_BUILT_IN To##N convert_##To##N##_sat(From##N x) __LANEWISE_BY_ELEMENT(To, N, convert_##To##_sat(x[i]))
#define __LANEWISE_SATURATING_CONVERSIONS(From, To)                                            \
  __LANEWISE_BUILT_IN To convert_##To##_sat(From x) {                                          \
    if (x > 0) return __lanewise_widened(x) >= __LANEWISE_HIGHEST(To) ? __LANEWISE_HIGHEST(To) : (To)x; \
    if (x < 0) return __lanewise_widened(x) <= (long)__LANEWISE_LOWEST(To) ? __LANEWISE_LOWEST(To) : (To)x; \
    return 0;                                                                                  \
  }                                                                                            \
  __LANEWISE_WIDTHS(__LANEWISE_SATURATING_CONVERSION, To, From)

// A half can't hold the limits that it is compared with.
#define __lanewise_widened(x) _Generic(x, half: (float)x, default: x)

// Only floats have anything to round.
#define __LANEWISE_ROUNDING_CONVERSION(N, From, To, saturation)                                                     \
  __LANEWISE_BUILT_IN To##N convert_##To##N##saturation##_rte(From##N x) {                                          \
    return convert_##To##N##saturation(rint(x));                                                                    \
  }                                                                                                                 \
  __LANEWISE_BUILT_IN To##N convert_##To##N##saturation##_rtp(From##N x) {                                          \
    return convert_##To##N##saturation(ceil(x));                                                                    \
  }                                                                                                                 \
  __LANEWISE_BUILT_IN To##N convert_##To##N##saturation##_rtn(From##N x) {                                          \
    return convert_##To##N##saturation(floor(x));                                                                   \
  }                                                                                                                 \
  __LANEWISE_BUILT_IN To##N convert_##To##N##saturation##_rtz(From##N x) { return convert_##To##N##saturation(x); }
#define __LANEWISE_ROUNDING_CONVERSIONS(From, To)                  \
  __LANEWISE_SHAPES(__LANEWISE_ROUNDING_CONVERSION, From, To, )    \
  __LANEWISE_SHAPES(__LANEWISE_ROUNDING_CONVERSION, From, To, _sat)

#define __LANEWISE_TO_INTEGER(To)                           \
  __LANEWISE_TYPES(__LANEWISE_PLAIN_CONVERSIONS, To, )      \
  __LANEWISE_TYPES(__LANEWISE_SATURATING_CONVERSIONS, To)   \
  __LANEWISE_FLOATS(__LANEWISE_ROUNDING_CONVERSIONS, To)
#define __LANEWISE_TO_FLOAT(To) \
  __LANEWISE_TYPES(__LANEWISE_PLAIN_CONVERSIONS, To, ) __LANEWISE_TYPES(__LANEWISE_PLAIN_CONVERSIONS, To, _rte)

__LANEWISE_TO_INTEGER(char)
__LANEWISE_TO_INTEGER(uchar)
__LANEWISE_TO_INTEGER(short)
__LANEWISE_TO_INTEGER(ushort)
__LANEWISE_TO_INTEGER(int)
__LANEWISE_TO_INTEGER(uint)
__LANEWISE_TO_INTEGER(long)
__LANEWISE_TO_INTEGER(ulong)
__LANEWISE_TO_FLOAT(half)
__LANEWISE_TO_FLOAT(float)
__LANEWISE_TO_FLOAT(double)
