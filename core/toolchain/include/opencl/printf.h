// printf, with up to 24 values. OpenCL C has no variadic functions of its own, so it is a macro.
#pragma once
#pragma clang system_header

#include <opencl/base.h>

// Each of these appends a value to the list, and returns the new end. A vector takes a place for each element.
#define __LANEWISE_APPEND(T, bits) \
  __LANEWISE_BUILT_IN __private ulong *__lanewise_append(__private ulong *end, T x) { return *end = bits, end + 1; }
#define __LANEWISE_APPEND_VECTOR(N, T)                                                     \
  __LANEWISE_BUILT_IN __private ulong *__lanewise_append(__private ulong *end, T##N x) {   \
    __LANEWISE_FOR(N, end = __lanewise_append(end, x[i]))                                  \
    return end;                                                                            \
  }
#define __LANEWISE_APPEND_NUMBERS(T, bits) __LANEWISE_APPEND(T, bits) __LANEWISE_WIDTHS(__LANEWISE_APPEND_VECTOR, T)
#define __LANEWISE_APPEND_POINTER(Space, ...) __LANEWISE_APPEND(const volatile Space void *, (ulong)x)

__LANEWISE_INTEGERS(__LANEWISE_APPEND_NUMBERS, x)
__LANEWISE_FLOATS(__LANEWISE_APPEND_NUMBERS, as_ulong((double)x))
__LANEWISE_READABLE_SPACES(__LANEWISE_APPEND_POINTER)

// The list starts with the format.
__LANEWISE_BUILT_IN int __lanewise_printf(__private ulong *list, __private ulong *end) {
  int length;
  __LANEWISE_PRINTF(length, list[0], list + 1, (int)(end - list) - 1);
  return 0;
}

// __LANEWISE_EACH(M, a, b) is M(a) M(b). The list is filled up with empty arguments, which M leaves out.
#define __LANEWISE_EACH(M, ...) __LANEWISE_EACH_OF(M, __VA_ARGS__, , , , , , , , , , , , , , , , , , , , , , , , , )
#define __LANEWISE_EACH_OF(M, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, extra, ...) \
  M(a) M(b) M(c) M(d) M(e) M(f) M(g) M(h) M(i) M(j) M(k) M(l) M(m) M(n) M(o) M(p) M(q) M(r) M(s) M(t) M(u) M(v)     \
  M(w) M(x) M(y) __LANEWISE_TOO_MANY(extra)
#define __LANEWISE_TOO_MANY(...) __VA_OPT__(__lanewise_printf_takes_at_most_24_values)
#define __LANEWISE_PLACES_OF(...) __VA_OPT__(+(sizeof(__VA_ARGS__) < 16 ? sizeof(__VA_ARGS__) : 16))
#define __LANEWISE_APPEND_TO_LIST(...) __VA_OPT__(__lanewise_end = __lanewise_append(__lanewise_end, __VA_ARGS__);)

#define printf(...)                                                                                     \
  ({                                                                                                    \
    __attribute__((nodebug)) ulong __lanewise_list[__LANEWISE_EACH(__LANEWISE_PLACES_OF, __VA_ARGS__)]; \
    __attribute__((nodebug)) __private ulong *__lanewise_end = __lanewise_list;                         \
    __LANEWISE_EACH(__LANEWISE_APPEND_TO_LIST, __VA_ARGS__)                                             \
    __lanewise_printf(__lanewise_list, __lanewise_end);                                                 \
  })
