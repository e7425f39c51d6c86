// A filter with n taps, all in f16.
#include "../kernel.h"

KERNEL(float, float) {
  EACH_ITEM {
    f16 sum = 0;
    for (u32 tap = 0; tap < n; tap++) sum += (f16)in[ITEM + tap] * (f16)in[tap];
    out[ITEM] = sum;
  }
}
