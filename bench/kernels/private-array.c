// Counts into a private array that is too large for registers.
#include "kernel.h"

KERNEL(u32, u32) {
  EACH_ITEM {
    u32 counts[64] = {0}, state = in[ITEM];
    for (u32 step = 0; step < n; step++) {
      state = state * 1664525 + 1013904223;
      counts[state >> 26] += step;
    }
    out[ITEM] = counts[state & 63];
  }
}
