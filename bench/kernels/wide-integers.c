// 64-bit multiplies, shifts and compares.
#include "kernel.h"

KERNEL(u64, u64) {
  EACH_ITEM {
    u64 state = in[ITEM], largest = 0;
    for (u32 step = 0; step < n; step++) {
      state = (state ^ (state >> 29)) * 0xd1342543de82ef95 + step;
      if (state > largest) largest = state;
    }
    out[ITEM] = state ^ largest;
  }
}
