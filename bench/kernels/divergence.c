// Loops whose length and branches differ between lanes.
#include "kernel.h"

KERNEL(u32, u32) {
  EACH_ITEM {
    u32 value = (in[ITEM] & 0xffff) + 1, steps = 0;
    for (; value != 1 && steps < n; steps++) value = value & 1 ? 3 * value + 1 : value / 2;
    out[ITEM] = steps;
  }
}
