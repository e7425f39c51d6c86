// A sliding dot product over a tile in the LDS.
#include "kernel.h"

#define TAPS 32u

KERNEL(float, float) {
  SHARED float signal[BLOCK + TAPS], taps[TAPS];
  float PER_ITEM(sum);
  EACH_ITEM { MINE(sum) = 0; }
  for (u32 tile = 0; tile < n; tile++) {
    EACH_ITEM {
      signal[local] = in[(ITEM & 0xffff) + tile * TAPS];
      if (local < TAPS) signal[BLOCK + local] = in[((group * BLOCK) & 0xffff) + BLOCK + local + tile * TAPS];
      if (local < TAPS) taps[local] = in[tile * TAPS + local];
    }
    SYNC;
    EACH_ITEM {
      for (u32 tap = 0; tap < TAPS; tap++) MINE(sum) = __builtin_fmaf(signal[local + tap], taps[tap], MINE(sum));
    }
    SYNC;
  }
  EACH_ITEM { out[ITEM] = MINE(sum); }
}
