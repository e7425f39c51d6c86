// Means and sums of squares of rows, joined through the LDS.
#include "../kernel.h"

KERNEL(float, float) {
  SHARED float sums[BLOCK], squares[BLOCK];
  EACH_ITEM {
    float sum = 0, square = 0;
    for (u32 part = 0; part < n; part++) {
      float value = in[((group & 15) * n + part) * BLOCK + local];
      sum += value;
      square += value * value;
    }
    sums[local] = sum;
    squares[local] = square;
  }
  for (u32 width = BLOCK / 4; width > 0; width /= 4) {
    SYNC;
    EACH_ITEM {
      for (u32 other = 1; other < 4 && local < width; other++) {
        sums[local] += sums[local + other * width];
        squares[local] += squares[local + other * width];
      }
    }
  }
  EACH_ITEM {
    if (local == 0) out[group] = squares[0] - sums[0] * sums[0] / (n * BLOCK);
  }
}
