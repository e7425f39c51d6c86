// Each item follows a chain of n random links through a table.
#include "kernel.h"

KERNEL(u32, u32) {
  EACH_ITEM {
    u32 at = ITEM, sum = 0;
    for (u32 step = 0; step < n; step++) {
      at = in[at & 0xffff] + step;
      sum += at;
    }
    out[ITEM] = sum;
  }
}
