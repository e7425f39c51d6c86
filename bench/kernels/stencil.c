// A weighted 5x5 blur of an image that is n pixels wide.
#include "kernel.h"

KERNEL(float, float) {
  EACH_ITEM {
    float sum = 0;
    for (u32 y = 0; y < 5; y++)
      for (u32 x = 0; x < 5; x++) sum += in[(u64)ITEM + y * n + x] * (1.0f / (1 + x + y));
    out[ITEM] = sum;
  }
}
