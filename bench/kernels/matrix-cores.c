// An n x n product of f16 matrices, both stored along k, on MFMA or WMMA. A workgroup makes 16 x 128 results.
// The host, and a GPU without matrix instructions, do the same in f32, in the loop order that suits the host best.
#include "kernel.h"

#define WIDTH 128
#define LONGEST 1024
#define VECTOR(type, count) type __attribute__((ext_vector_type(count)))

// Random words become halves of +-0.5 and +-1, whose sums are exact in any order.
#define TAMED(words) (((words) & 0x84008400u) | 0x38003800u)

#if defined(__gfx908__) || defined(__gfx90a__) || defined(__gfx942__) || defined(__gfx950__)
enum { LANES = 64, TERMS = 4, RESULTS = 4 };
#define MULTIPLY(a, b, c) __builtin_amdgcn_mfma_f32_16x16x16f16(a, b, c, 0, 0, 0)
#elif defined(__GFX11__)
enum { LANES = 32, TERMS = 16, RESULTS = 8 };
#define MULTIPLY __builtin_amdgcn_wmma_f32_16x16x16_f16_w32
#elif defined(__GFX12__)
enum { LANES = 32, TERMS = 8, RESULTS = 8 };
#define MULTIPLY __builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12
#endif

static inline float element(const u32 *words, u32 index) {
  return __builtin_bit_cast(f16, (unsigned short)(TAMED(words[index / 2]) >> index % 2 * 16));
}

KERNEL(u32, float) {
  u32 top = group / (n / WIDTH) * 16, left = group % (n / WIDTH) * WIDTH;
  const u32 *a = in + top * n / 2, *b = in + (n + left) * n / 2;
  out += top * n + left;
#ifdef MULTIPLY
  typedef VECTOR(u32, TERMS / 2) Words;
  u32 lane = local % 16, part = local % LANES / 16;
  for (u32 column = local / LANES * 16 + lane; column < WIDTH; column += BLOCK / LANES * 16) {
    VECTOR(float, RESULTS) sums = 0;
    for (u32 k = part * TERMS % 16, step = 0; step < n / 16; k += 16, step++) {
      Words row = TAMED(*(const Words *)(a + (lane * n + k) / 2));
      Words other = TAMED(*(const Words *)(b + (column * n + k) / 2));
      sums = MULTIPLY((VECTOR(f16, TERMS))row, (VECTOR(f16, TERMS))other, sums);
    }
    for (u32 r = 0; r < RESULTS; r++) out[(TERMS == 16 ? 2 * r + part : RESULTS * part + r) * n + column] = sums[r];
  }
#elif defined(__AMDGPU__)
  for (u32 item = local; item < 16 * WIDTH; item += BLOCK)
    for (u32 k = 0; k < n; k++)
      out[item / WIDTH * n + item % WIDTH] += element(a, item / WIDTH * n + k) * element(b, item % WIDTH * n + k);
#else
  // Every strip of rows meets the same columns, which the first strip converts.
  static float columns[LONGEST][LONGEST];
  for (u32 j = 0; top == 0 && j < WIDTH; j++)
    for (u32 k = 0; k < n; k++) columns[k][left + j] = element(b, j * n + k);
  for (u32 i = 0; i < 16; i++)
    for (u32 k = 0; k < n; k++) {
      float factor = element(a, i * n + k);
      for (u32 j = 0; j < WIDTH; j++) out[i * n + j] = __builtin_fmaf(factor, columns[k][left + j], out[i * n + j]);
    }
#endif
}
