// int2, float4 and the like, with operators that work on each element. They serve the host too.
#pragma once
#pragma clang system_header

#include <hip/device/base.h>

template <class T, unsigned Count> struct HIP_vector_type;

// Each size has its own members, so that the debugger shows just x, y, z and w. Three elements have no padding.
#define __LANEWISE_VECTOR_MEMBERS(Count)                                           \
  using value_type = T;                                                            \
  HIP_vector_type() = default;                                                     \
  template <class U, class = __lanewise::When<!__is_same(T, U)>>                   \
  __LANEWISE_ANYWHERE explicit HIP_vector_type(const HIP_vector_type<U, Count> &other) {              \
    for (unsigned index = 0; index < Count; index++) (*this)[index] = other[index];                   \
  }                                                                                \
  __LANEWISE_ANYWHERE T &operator[](size_t index) { return reinterpret_cast<T *>(this)[index]; }      \
  __LANEWISE_ANYWHERE const T &operator[](size_t index) const { return reinterpret_cast<const T *>(this)[index]; }

#define __LANEWISE_FROM_SCALAR(X) \
  template <class X, class = __lanewise::When<__is_convertible_to(X, T)>> __LANEWISE_ANYWHERE constexpr

template <class T> struct HIP_vector_type<T, 1> {
  T x;
  __LANEWISE_VECTOR_MEMBERS(1)
  __LANEWISE_FROM_SCALAR(X) HIP_vector_type(X x) : x(x) {}
};

template <class T> struct alignas(2 * sizeof(T)) HIP_vector_type<T, 2> {
  T x, y;
  __LANEWISE_VECTOR_MEMBERS(2)
  __LANEWISE_FROM_SCALAR(X) explicit HIP_vector_type(X all) : x(all), y(all) {}
  template <class X = T, class Y = T> __LANEWISE_ANYWHERE constexpr HIP_vector_type(X x, Y y) : x(x), y(y) {}
};

template <class T> struct HIP_vector_type<T, 3> {
  T x, y, z;
  __LANEWISE_VECTOR_MEMBERS(3)
  __LANEWISE_FROM_SCALAR(X) explicit HIP_vector_type(X all) : x(all), y(all), z(all) {}
  template <class X = T, class Y = T, class Z = T>
  __LANEWISE_ANYWHERE constexpr HIP_vector_type(X x, Y y, Z z) : x(x), y(y), z(z) {}
};

template <class T> struct alignas(4 * sizeof(T)) HIP_vector_type<T, 4> {
  T x, y, z, w;
  __LANEWISE_VECTOR_MEMBERS(4)
  __LANEWISE_FROM_SCALAR(X) explicit HIP_vector_type(X all) : x(all), y(all), z(all), w(all) {}
  template <class X = T, class Y = T, class Z = T, class W = T>
  __LANEWISE_ANYWHERE constexpr HIP_vector_type(X x, Y y, Z z, W w) : x(x), y(y), z(z), w(w) {}
};

#define __LANEWISE_VECTOR HIP_vector_type<T, Count>
#define __LANEWISE_FOR_VECTORS template <class T, unsigned Count> __LANEWISE_ANYWHERE
#define __LANEWISE_FOR_VECTORS_AND_SCALARS \
  template <class T, unsigned Count, class Scalar, class = __lanewise::When<__lanewise::isNumber<Scalar>>> \
  __LANEWISE_ANYWHERE

// Written out rather than as a loop, which would take several times the instructions without optimisation.
#define __LANEWISE_VECTOR_OPERATOR(op)                                                        \
  __LANEWISE_FOR_VECTORS __LANEWISE_VECTOR &operator op##=(__LANEWISE_VECTOR &a, const __LANEWISE_VECTOR &b) {   \
    a.x op##= b.x;                                                                            \
    if constexpr (Count > 1) a.y op##= b.y;                                                   \
    if constexpr (Count > 2) a.z op##= b.z;                                                   \
    if constexpr (Count > 3) a.w op##= b.w;                                                   \
    return a;                                                                                 \
  }                                                                                           \
  __LANEWISE_FOR_VECTORS __LANEWISE_VECTOR operator op(__LANEWISE_VECTOR a, const __LANEWISE_VECTOR &b) {        \
    return a op##= b;                                                                         \
  }                                                                                           \
  __LANEWISE_FOR_VECTORS_AND_SCALARS __LANEWISE_VECTOR &operator op##=(__LANEWISE_VECTOR &a, Scalar b) {         \
    return a op##= __LANEWISE_VECTOR(b);                                                      \
  }                                                                                           \
  __LANEWISE_FOR_VECTORS_AND_SCALARS __LANEWISE_VECTOR operator op(__LANEWISE_VECTOR a, Scalar b) {              \
    return a op##= __LANEWISE_VECTOR(b);                                                      \
  }                                                                                           \
  __LANEWISE_FOR_VECTORS_AND_SCALARS __LANEWISE_VECTOR operator op(Scalar a, const __LANEWISE_VECTOR &b) {       \
    return __LANEWISE_VECTOR(a) op b;                                                         \
  }

__LANEWISE_VECTOR_OPERATOR(+)
__LANEWISE_VECTOR_OPERATOR(-)
__LANEWISE_VECTOR_OPERATOR(*)
__LANEWISE_VECTOR_OPERATOR(/)
__LANEWISE_VECTOR_OPERATOR(%)
__LANEWISE_VECTOR_OPERATOR(&)
__LANEWISE_VECTOR_OPERATOR(|)
__LANEWISE_VECTOR_OPERATOR(^)
__LANEWISE_VECTOR_OPERATOR(<<)
__LANEWISE_VECTOR_OPERATOR(>>)

__LANEWISE_FOR_VECTORS __LANEWISE_VECTOR operator+(__LANEWISE_VECTOR a) { return a; }
__LANEWISE_FOR_VECTORS __LANEWISE_VECTOR operator-(__LANEWISE_VECTOR a) { return a *= -1; }
__LANEWISE_FOR_VECTORS __LANEWISE_VECTOR operator~(__LANEWISE_VECTOR a) { return a ^= -1; }
__LANEWISE_FOR_VECTORS __LANEWISE_VECTOR &operator++(__LANEWISE_VECTOR &a) { return a += 1; }
__LANEWISE_FOR_VECTORS __LANEWISE_VECTOR &operator--(__LANEWISE_VECTOR &a) { return a -= 1; }
__LANEWISE_FOR_VECTORS __LANEWISE_VECTOR operator++(__LANEWISE_VECTOR &a, int) {
  const __LANEWISE_VECTOR before = a;
  return ++a, before;
}
__LANEWISE_FOR_VECTORS __LANEWISE_VECTOR operator--(__LANEWISE_VECTOR &a, int) {
  const __LANEWISE_VECTOR before = a;
  return --a, before;
}

__LANEWISE_FOR_VECTORS bool operator==(const __LANEWISE_VECTOR &a, const __LANEWISE_VECTOR &b) {
  bool isEqual = true;
  for (unsigned index = 0; index < Count; index++) isEqual &= a[index] == b[index];
  return isEqual;
}
__LANEWISE_FOR_VECTORS bool operator!=(const __LANEWISE_VECTOR &a, const __LANEWISE_VECTOR &b) { return !(a == b); }

#define __LANEWISE_VECTOR_TYPES(name, T)                                               \
  using name##1 = HIP_vector_type<T, 1>;                                               \
  using name##2 = HIP_vector_type<T, 2>;                                               \
  using name##3 = HIP_vector_type<T, 3>;                                               \
  using name##4 = HIP_vector_type<T, 4>;                                               \
  __LANEWISE_ANYWHERE constexpr name##1 make_##name##1(T x) { return {x}; }                         \
  __LANEWISE_ANYWHERE constexpr name##2 make_##name##2(T x, T y) { return {x, y}; }                 \
  __LANEWISE_ANYWHERE constexpr name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }         \
  __LANEWISE_ANYWHERE constexpr name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }

__LANEWISE_VECTOR_TYPES(char, char)
__LANEWISE_VECTOR_TYPES(uchar, unsigned char)
__LANEWISE_VECTOR_TYPES(short, short)
__LANEWISE_VECTOR_TYPES(ushort, unsigned short)
__LANEWISE_VECTOR_TYPES(int, int)
__LANEWISE_VECTOR_TYPES(uint, unsigned)
__LANEWISE_VECTOR_TYPES(long, long)
__LANEWISE_VECTOR_TYPES(ulong, unsigned long)
__LANEWISE_VECTOR_TYPES(longlong, long long)
__LANEWISE_VECTOR_TYPES(ulonglong, unsigned long long)
__LANEWISE_VECTOR_TYPES(float, float)
__LANEWISE_VECTOR_TYPES(double, double)
