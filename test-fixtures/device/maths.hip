// The kernel tries each function on many arguments. Built as plain C++, this file reads what the kernel wrote, and
// prints each function's largest errors in ULP, against the host's libm in extended precision. Bessel functions are
// moved away from zero, since their bounds are absolute.
#include <cmath>
#include <initializer_list>
#include <math.h>
#include <stdio.h>

#define UNARY(name, low, high) F(name, low, high, name(x), name##l(x))
#define BINARY(name, low, high) F(name, low, high, name(x, y), name##l(x, y))
#define FUNCTIONS                                                                                                   \
  UNARY(sin, -100, 100) UNARY(cos, -100, 100) UNARY(tan, -10, 10) UNARY(asin, -1, 1) UNARY(acos, -1, 1)             \
  UNARY(atan, -9, 9) UNARY(sinh, -9, 9) UNARY(cosh, -9, 9) UNARY(tanh, -4, 4) UNARY(asinh, -9, 9)                   \
  UNARY(acosh, 1, 9) UNARY(atanh, -1, 1) UNARY(exp, -80, 80) UNARY(exp2, -140, 120) UNARY(exp10, -30, 30)           \
  UNARY(expm1, -2, 2) UNARY(log, 0, 9) UNARY(log2, 0, 9) UNARY(log10, 0, 9) UNARY(log1p, -1, 2) UNARY(sqrt, 0, 9)   \
  UNARY(cbrt, -9, 9) UNARY(erf, -4, 4) UNARY(erfc, -2, 12) UNARY(tgamma, -20, 30) UNARY(logb, -9, 9)                \
  UNARY(floor, -9, 9) UNARY(ceil, -9, 9) UNARY(trunc, -9, 9) UNARY(rint, -9, 9) UNARY(round, -9, 9)                 \
  BINARY(pow, 0, 20) BINARY(atan2, -9, 9) BINARY(hypot, -9, 9) BINARY(fmod, -9, 9) BINARY(remainder, -9, 9)         \
  BINARY(fdim, -9, 9) BINARY(copysign, -9, 9)                                                                       \
  F(lgamma, 0, 14, lgamma(fabs(x)), lgammal(fabsl(x)))                                                              \
  F(nextafter, -9, 9, nextafter(x, y), isFloat ? nextafterf(x, y) : nextafter((double)x, (double)y))                \
  F(ldexp, -9, 9, std::ldexp(x, -7), ldexpl(x, -7))                                                                 \
  F(frexp, -9, 9, std::frexp(x, &exponent), frexpl(x, &exponent))                                                   \
  F(modf, -9, 9, std::modf(x, &y), modfl(x, &y))                                                                    \
  F(j0, -40, 40, j0(x) - 2, j0l(x) - 2) F(jn, -40, 40, jn(7, x) - 2, jnl(7, x) - 2)                                 \
  F(y0, 0, 40, y0(x) - 2, y0l(x) - 2) F(yn, 0, 40, yn(3, x) - 2, ynl(3, x) - 2)                                     \
  F(i1, -9, 9, cyl_bessel_i1(fmin(fabs(x), (T)9)), std::cyl_bessel_il(1, fminl(fabsl(x), 9)))                       \
  F(rsqrt, 0, 9, rsqrt(x), 1 / sqrtl(x))                                                                            \
  F(sinpi, -4, 4, sinpi(x), sinPi(x))                                                                               \
  F(cospi, -4, 4, cospi(x), sinPi(0.5L - fabsl(remainderl(x, 2))))                                                  \
  F(normcdf, -9, 4, normcdf(x), erfcl(-x / sqrtl(2)) / 2)                                                           \
  F(erfinv, -1, 1, erfinv(x), fabsl(x) > 0.5 ? copysignl(solve(erfcl, 1 - fabsl(x), 1), x) : solve(erfl, x, -1))    \
  F(erfcinv, 0, 0.5, erfcinv(fmin(fabs(x), (T)0.5)), solve(erfcl, fminl(fabsl(x), 0.5), 1))

struct Sample {
  double x, y, result;
};

constexpr int SAMPLES = 1024;

#ifdef __HIP__
__device__ const double SPECIAL[8] = {0.0, -0.0, 1, -1, 2.5, INFINITY, -INFINITY, NAN};

// The first wave has all pairs of special values. Of the rest, every fourth is of any magnitude.
__device__ double argument(unsigned index, unsigned which, double low, double high) {
  if (index < 64) return SPECIAL[index >> 3 * which & 7];
  const unsigned long long bits = (index * 2 + which) * 0x9e3779b97f4a7c15ull;
  if (index % 4 == 0) return __longlong_as_double(bits);
  return low + (high - low) * (bits >> 11) * 0x1p-53;
}

template <class T> __device__ __noinline__ T evaluate(int function, T x, T y) {
  int exponent, index = 0;
#define F(name, low, high, value, reference) \
  if (function == index++) return value;
  FUNCTIONS
#undef F
  return 0;
}

__global__ void maths(Sample *samples) {
#define F(name, low, high, value, reference) {low, high},
  static const double ranges[][2] = {FUNCTIONS};
#undef F
  const unsigned function = blockIdx.y;
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  const double x = argument(index, 0, ranges[function][0], ranges[function][1]);
  const double y = argument(index, 1, ranges[function][0], ranges[function][1]);
  samples[(function * 2) * SAMPLES + index] = {(float)x, (float)y, evaluate<float>(function, x, y)};
  samples[(function * 2 + 1) * SAMPLES + index] = {x, y, evaluate(function, x, y)};
}
#else
long double sinPi(long double x) {
  const long double turn = remainderl(x, 2), magnitude = fminl(fabsl(turn), 1 - fabsl(turn));
  return isnan(turn) ? turn : magnitude == 0 ? copysignl(0, x) : copysignl(sinl(M_PIl * magnitude), turn);
}

// Finds where erf (direction -1) or erfc (1) has a value, by bisection of the logarithm.
long double solve(long double (*function)(long double), long double value, int direction) {
  if (isnan(value) || (direction > 0 && value < 0)) return NAN;
  if (value == 0) return direction > 0 ? INFINITY : value;
  long double low = 1e-330L, high = 30;
  for (int step = 0; step < 90; step++) {
    const long double middle = sqrtl(low * high);
    (direction * (function(middle) - fabsl(value)) > 0 ? low : high) = middle;
  }
  return copysignl(low, value);
}

double errorOf(double result, long double reference, bool isFloat) {
  const double rounded = isFloat ? (float)reference : (double)reference;
  if (isnan(rounded) || isnan(result)) return isnan(rounded) && isnan(result) ? 0 : INFINITY;
  if (isinf(rounded) || reference == 0) return result == rounded && signbit(result) == signbit(rounded) ? 0 : INFINITY;
  const int lastBit = isFloat ? fmax(ilogbl(reference), -126) - 23 : fmax(ilogbl(reference), -1022) - 52;
  return ldexpl(fabsl(result - reference), -lastBit);
}

int main() {
  int exponent;
#define F(name, low, high, value, reference)                                          \
  printf("\n" #name);                                                                 \
  for (const bool isFloat : {true, false}) {                                          \
    double worst = 0;                                                                 \
    Sample sample;                                                                    \
    for (int index = 0; index < SAMPLES && fread(&sample, sizeof sample, 1, stdin); index++) { \
      long double x = sample.x, y = sample.y;                                         \
      worst = fmax(worst, errorOf(sample.result, reference, isFloat));                \
    }                                                                                 \
    printf(" %.2f", feof(stdin) ? INFINITY : worst);                                  \
  }
  FUNCTIONS
}
#endif
