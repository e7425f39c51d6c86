// Simpson's rule, with calls two deep.
#include "../kernel.h"

__attribute__((noinline)) static float height(float x, float width) { return width / (1 + x * x); }

__attribute__((noinline)) static float area(float from, float to, float width) {
  return (height(from, width) + 4 * height((from + to) / 2, width) + height(to, width)) * (to - from);
}

KERNEL(float, float) {
  EACH_ITEM {
    float sum = 0;
    for (u32 piece = 0; piece < n; piece++) sum += area(piece * 0.125f, (piece + 1) * 0.125f, in[ITEM]);
    out[ITEM] = sum;
  }
}
