// Sums n words per item, then all items through the LDS, with a barrier at each level.
#include "kernel.h"

KERNEL(u32, u32) {
  SHARED u32 sums[BLOCK];
  EACH_ITEM {
    u32 sum = 0;
    for (u32 row = 0; row < n; row++) sum += in[((group & 255) * n + row) * BLOCK + local];
    sums[local] = sum;
  }
  for (u32 half = BLOCK / 2; half > 0; half /= 2) {
    SYNC;
    EACH_ITEM {
      if (local < half) sums[local] += sums[local + half];
    }
  }
  EACH_ITEM {
    if (local == 0) out[group] = sums[0];
  }
}
