// Quotients and remainders by divisors that differ between lanes.
#include "kernel.h"

KERNEL(u32, u32) {
  EACH_ITEM {
    u32 value = in[ITEM], sum = 0;
    for (u32 step = 0; step < n; step++) {
      u32 divisor = (value & 0xfff) + step + 1;
      sum += value / divisor + value % divisor;
      value += sum;
    }
    out[ITEM] = sum;
  }
}
