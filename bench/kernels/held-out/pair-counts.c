// Distances between points, counted with global atomics.
#include "../kernel.h"

KERNEL(float, u32) {
  EACH_ITEM {
    float x = in[2 * ITEM], y = in[2 * ITEM + 1];
    for (u32 other = 0; other < n; other++) {
      float dx = in[2 * other] - x, dy = in[2 * other + 1] - y, square = dx * dx + dy * dy;
      if (square < 0.25f) ATOMIC_ADD(&out[(u32)(square * 1024)], 1);
    }
  }
}
