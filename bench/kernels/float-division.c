// Correctly rounded f32 division and square root.
#include "kernel.h"

KERNEL(float, float) {
  EACH_ITEM {
    float target = in[ITEM] + 1, guess = 1;
    for (u32 step = 0; step < n; step++) guess = __builtin_sqrtf(guess + target / (guess + 0.5f));
    out[ITEM] = guess;
  }
}
