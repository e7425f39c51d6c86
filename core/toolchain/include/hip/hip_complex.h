// Complex numbers in the style of C, for the device and the host. x is the real part.
#pragma once
#pragma clang system_header

#include <hip/hip_vector_types.h>

#define __LANEWISE_COMPLEX(Complex, T, S)                                                                      \
  using Complex = T##2;                                                                                        \
  __LANEWISE_ANYWHERE Complex make_##Complex(T real, T imaginary) { return {real, imaginary}; }                \
  __LANEWISE_ANYWHERE T hipCreal##S(Complex a) { return a.x; }                                                 \
  __LANEWISE_ANYWHERE T hipCimag##S(Complex a) { return a.y; }                                                 \
  __LANEWISE_ANYWHERE Complex hipConj##S(Complex a) { return {a.x, -a.y}; }                                    \
  __LANEWISE_ANYWHERE T hipCsqabs##S(Complex a) { return a.x * a.x + a.y * a.y; }                              \
  __LANEWISE_ANYWHERE T hipCabs##S(Complex a) { return __builtin_sqrt##S(hipCsqabs##S(a)); }                   \
  __LANEWISE_ANYWHERE Complex hipCadd##S(Complex a, Complex b) { return a + b; }                               \
  __LANEWISE_ANYWHERE Complex hipCsub##S(Complex a, Complex b) { return a - b; }                               \
  __LANEWISE_ANYWHERE Complex hipCmul##S(Complex a, Complex b) {                                               \
    return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};                                                     \
  }                                                                                                            \
  __LANEWISE_ANYWHERE Complex hipCdiv##S(Complex a, Complex b) {                                               \
    return hipCmul##S(a, hipConj##S(b)) / hipCsqabs##S(b);                                                     \
  }                                                                                                            \
  __LANEWISE_ANYWHERE Complex hipCfma##S(Complex a, Complex b, Complex c) { return hipCmul##S(a, b) + c; }

__LANEWISE_COMPLEX(hipFloatComplex, float, f)
__LANEWISE_COMPLEX(hipDoubleComplex, double, )

using hipComplex = hipFloatComplex;

__LANEWISE_ANYWHERE hipComplex make_hipComplex(float real, float imaginary) { return {real, imaginary}; }
__LANEWISE_ANYWHERE hipFloatComplex hipComplexDoubleToFloat(hipDoubleComplex a) { return hipFloatComplex(a); }
__LANEWISE_ANYWHERE hipDoubleComplex hipComplexFloatToDouble(hipFloatComplex a) { return hipDoubleComplex(a); }
