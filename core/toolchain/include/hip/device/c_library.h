// The parts of the C library that device code has, apart from maths and the heap.
#pragma once
#pragma clang system_header

#include <hip/device/base.h>

namespace __lanewise {

template <class T> __LANEWISE_DEVICE uint64_t printfValue(T value) {
  if constexpr (isFloat<T>) return __builtin_bit_cast(uint64_t, (double)value);
  else return (uint64_t)value;
}

} // namespace __lanewise

// A template, since clang expands a call of the variadic function into a protocol of ROCm's library.
template <class... Values>
__attribute__((format(printf, 1, 2))) __LANEWISE_DEVICE int printf(const char *format, Values... values) {
  const uint64_t packed[] = {__lanewise::printfValue(values)..., 0};
  int length;
  __LANEWISE_PRINTF(length, format, &packed[0], (int)sizeof...(values));
  return length;
}

#define __LANEWISE_FAIL_ASSERTION(service, condition, file, line, function)  \
  __asm__ volatile(__LANEWISE_SERVICE(#service " %0 %1 %2 %3")               \
                   :                                                         \
                   : "v"(condition), "v"(file), "v"(line), "v"(function)     \
                   : "memory")

// What the macro `assert` calls on Linux, macOS and Windows.
__LANEWISE_DEVICE void __assert_fail(const char *condition, const char *file, unsigned line, const char *function) {
  __LANEWISE_FAIL_ASSERTION(assert, condition, file, line, function);
}
__LANEWISE_DEVICE void __assert_rtn(const char *function, const char *file, int line, const char *condition) {
  __LANEWISE_FAIL_ASSERTION(assert, condition, file, line, function);
}
__LANEWISE_DEVICE void _wassert(const wchar_t *condition, const wchar_t *file, unsigned line) {
  __LANEWISE_FAIL_ASSERTION(wassert, condition, file, line, (uint64_t)0);
}

#if !__has_include(<assert.h>)
#ifdef NDEBUG
#define assert(condition) ((void)0)
#else
#define assert(condition) ((condition) ? (void)0 : __assert_fail(#condition, __FILE__, __LINE__, __PRETTY_FUNCTION__))
#endif
#endif

__attribute__((noreturn)) __LANEWISE_DEVICE void abort() {
  __asm__ volatile(__LANEWISE_SERVICE("abort") : : : "memory");
  __builtin_trap();
}
__LANEWISE_DEVICE void __trap() { __builtin_trap(); }

// The tables of virtual functions refer to these.
extern "C" __device__ __attribute__((weak, nodebug)) inline void __cxa_pure_virtual() { abort(); }
extern "C" __device__ __attribute__((weak, nodebug)) inline void __cxa_deleted_virtual() { abort(); }

__LANEWISE_DEVICE void *memcpy(void *to, const void *from, size_t bytes) { return __builtin_memcpy(to, from, bytes); }
__LANEWISE_DEVICE void *memmove(void *to, const void *from, size_t bytes) { return __builtin_memmove(to, from, bytes); }
__LANEWISE_DEVICE void *memset(void *to, int value, size_t bytes) { return __builtin_memset(to, value, bytes); }

// All clocks count simulated time.
__LANEWISE_DEVICE long long clock64() { return __builtin_readcyclecounter(); }
__LANEWISE_DEVICE long long clock() { return clock64(); }
__LANEWISE_DEVICE long long __clock64() { return clock64(); }
__LANEWISE_DEVICE long long __clock() { return clock64(); }
__LANEWISE_DEVICE long long wall_clock64() {
#if __has_builtin(__builtin_readsteadycounter)
  return __builtin_readsteadycounter();
#else
  return clock64();
#endif
}

template <class T> __LANEWISE_DEVICE T __ldg(const T *address) { return *address; }

namespace std {
using ::abort;
using ::clock;
using ::memcpy;
using ::memmove;
using ::memset;
using ::printf;
} // namespace std

// Clang calls these for the quotient of complex numbers, and for a product that came out as NaN.
#define __LANEWISE_COMPLEX_ARITHMETIC(T, mode)                                                         \
  extern "C" __device__ __LANEWISE_INLINE _Complex T __mul##mode##3(T a, T b, T c, T d) {              \
    return {a * c - b * d, a * d + b * c};                                                             \
  }                                                                                                    \
  extern "C" __device__ __LANEWISE_INLINE _Complex T __div##mode##3(T a, T b, T c, T d) {              \
    const T scale = __builtin_fmax(__builtin_fabs(c), __builtin_fabs(d));                              \
    const T real = c / scale, imaginary = d / scale, divisor = c * real + d * imaginary;               \
    return {(a * real + b * imaginary) / divisor, (b * real - a * imaginary) / divisor};               \
  }
__LANEWISE_COMPLEX_ARITHMETIC(float, sc)
__LANEWISE_COMPLEX_ARITHMETIC(double, dc)
