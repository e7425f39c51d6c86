// An f16 recurrence.
#include "kernel.h"

KERNEL(float, float) {
  EACH_ITEM {
    f16 x = in[ITEM];
    for (u32 step = 0; step < n; step++) x = x * ((f16)1 - x) * (f16)3.7f;
    out[ITEM] = x;
  }
}
