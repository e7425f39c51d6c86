// Dependent instructions back to back, so that the compiler has to pad between them.
#define VECTOR(type, count) type __attribute__((ext_vector_type(count)))
#define KERNEL __attribute__((amdgpu_kernel)) void
#define LANE __builtin_amdgcn_workitem_id_x()

// The result is stored, changed, accumulated into, and used as a factor.
#define PRODUCT(name, element, count, Factor, ...)                                                                     \
  KERNEL name##_stored(VECTOR(element, count) * c, Factor * a) {                                                       \
    c[LANE] = __builtin_amdgcn_##name(a[LANE], a[LANE], c[LANE], __VA_ARGS__);                                         \
  }                                                                                                                    \
  KERNEL name##_chained(VECTOR(element, count) * c, Factor * a) {                                                      \
    union { VECTOR(element, count) whole; Factor part; } d = {c[LANE]};                                                \
    Factor b = a[LANE];                                                                                                \
    d.whole = __builtin_amdgcn_##name(b, b, d.whole, __VA_ARGS__);                                                     \
    d.whole = __builtin_amdgcn_##name(b, b, d.whole, __VA_ARGS__);                                                     \
    c[LANE] = __builtin_amdgcn_##name(d.part, b, d.whole, __VA_ARGS__) * 3;                                            \
  }

typedef VECTOR(_Float16, 2) half2;
typedef VECTOR(_Float16, 4) half4;
typedef VECTOR(_Float16, 8) half8;
typedef VECTOR(int, 8) int8;

#if defined(__gfx908__) || defined(__gfx90a__) || defined(__gfx942__) || defined(__gfx950__)
PRODUCT(mfma_f32_4x4x1f32, float, 4, float, 0, 0, 0)
PRODUCT(mfma_f32_16x16x4f32, float, 4, float, 0, 0, 0)
PRODUCT(mfma_f32_32x32x2f32, float, 16, float, 0, 0, 0)
PRODUCT(mfma_f32_4x4x4f16, float, 4, half4, 0, 0, 0)
PRODUCT(mfma_f32_16x16x16f16, float, 4, half4, 0, 0, 0)
PRODUCT(mfma_f32_32x32x8f16, float, 16, half4, 0, 0, 0)
PRODUCT(mfma_f32_32x32x4f16, float, 32, half4, 0, 0, 0)
#endif

#if defined(__gfx90a__) || defined(__gfx942__) || defined(__gfx950__)
PRODUCT(mfma_f64_16x16x4f64, double, 4, double, 0, 0, 0)

KERNEL small_doubles(double *c) {
  double a = c[LANE];
  double d = __builtin_amdgcn_mfma_f64_4x4x4f64(a, a, a, 0, 0, 0);
  d = __builtin_amdgcn_mfma_f64_4x4x4f64(a, a, d, 0, 0, 0);
  c[LANE] = __builtin_amdgcn_mfma_f64_4x4x4f64(d, a, 0, 0, 0, 0);
}

KERNEL dots(float *c, half2 *a) {
  c[LANE] = __builtin_amdgcn_fdot2(a[LANE], a[LANE], c[LANE], 1) * 3;
}
#endif

#ifdef __gfx950__
PRODUCT(mfma_f32_16x16x32_f16, float, 4, half8, 0, 0, 0)
PRODUCT(mfma_scale_f32_32x32x64_f8f6f4, float, 16, int8, 0, 0, 0, 0, 0, 0)

KERNEL narrow_formats(VECTOR(float, 4) * c, int8 *a) {
  c[LANE] = __builtin_amdgcn_mfma_scale_f32_16x16x128_f8f6f4(a[LANE], a[LANE], c[LANE], 4, 2, 0, 0, 0, 0);
}

KERNEL swaps(VECTOR(unsigned, 2) * c) {
  c[LANE] = __builtin_amdgcn_permlane32_swap(LANE * 3, LANE + 7, 0, 0);
}
#endif

#ifdef __gfx1201__
KERNEL wmma(half8 *c) {
  half8 a = c[LANE];
  half8 d = __builtin_amdgcn_wmma_f16_16x16x16_f16_w32_gfx12(a, a, a);
  c[LANE] = __builtin_amdgcn_wmma_f16_16x16x16_f16_w32_gfx12(d, a, (half8)0);
}
#endif

KERNEL lanes(int *c) {
  int shifted = __builtin_amdgcn_mov_dpp(c[LANE] + 1, 0x111, 0xf, 0xf, 1);
  c[LANE] = __builtin_amdgcn_readlane(shifted, __builtin_amdgcn_readfirstlane(shifted ^ 5));
}

KERNEL floats(float *c) {
  c[LANE] = __builtin_amdgcn_sinf(c[LANE]) + 1 / c[LANE + 1];
}

KERNEL modes(unsigned *c, unsigned mode) {
  __builtin_amdgcn_s_setreg(0x1801, mode);
  c[0] = __builtin_amdgcn_s_getreg(0x1801);
}
