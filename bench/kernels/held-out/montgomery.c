// Repeated squaring modulo a prime, with 64-bit products.
#include "../kernel.h"

#define PRIME 2013265921u
#define NEGATED_INVERSE 2013265919u

KERNEL(u32, u32) {
  EACH_ITEM {
    u32 value = in[ITEM] % PRIME;
    for (u32 step = 0; step < n; step++) {
      u64 square = (u64)value * value + step;
      u64 reduced = (square + (u64)((u32)square * NEGATED_INVERSE) * PRIME) >> 32;
      value = reduced >= PRIME ? reduced - PRIME : reduced;
    }
    out[ITEM] = value;
  }
}
