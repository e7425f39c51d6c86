// Geometric functions.
#pragma once
#pragma clang system_header

#include <opencl/maths.h>

// Lengths come from hypot, in which squares neither overflow nor vanish.
#define __LANEWISE_GEOMETRY(N, T, sumOfProducts, magnitude)                                             \
  __LANEWISE_BUILT_IN T dot(T##N a, T##N b) { return sumOfProducts; }                                \
  __LANEWISE_BUILT_IN T length(T##N a) { return magnitude; }                                            \
  __LANEWISE_BUILT_IN T distance(T##N a, T##N b) { return length(a - b); }                           \
  __LANEWISE_BUILT_IN T##N normalize(T##N a) {                                                       \
    const T size = length(a);                                                                        \
    return size == 0 ? a : a / size;                                                                 \
  }                                                                                                  \
  __LANEWISE_BUILT_IN T fast_length(T##N a) { return sqrt(dot(a, a)); }                              \
  __LANEWISE_BUILT_IN T fast_distance(T##N a, T##N b) { return fast_length(a - b); }                 \
  __LANEWISE_BUILT_IN T##N fast_normalize(T##N a) { return normalize(a); }

#define __LANEWISE_GEOMETRY_OF_TYPE(T, ...)                                                                         \
  __LANEWISE_GEOMETRY(, T, a * b, fabs(a))                                                                          \
  __LANEWISE_GEOMETRY(2, T, a.x * b.x + a.y * b.y, hypot(a.x, a.y))                                                 \
  __LANEWISE_GEOMETRY(3, T, a.x * b.x + a.y * b.y + a.z * b.z, hypot(length(a.xy), a.z))                            \
  __LANEWISE_GEOMETRY(4, T, a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w, hypot(length(a.xy), length(a.zw)))       \
  __LANEWISE_BUILT_IN T##3 cross(T##3 a, T##3 b) { return a.yzx * b.zxy - a.zxy * b.yzx; }                          \
  __LANEWISE_BUILT_IN T##4 cross(T##4 a, T##4 b) { return (T##4)(cross(a.xyz, b.xyz), 0); }

__LANEWISE_FLOATS(__LANEWISE_GEOMETRY_OF_TYPE)
