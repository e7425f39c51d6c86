// Greatest common divisors: division in loops of different lengths.
#include "../kernel.h"

KERNEL(u32, u32) {
  EACH_ITEM {
    u32 sum = 0;
    for (u32 pair = 0; pair < n; pair++) {
      u32 a = in[ITEM], b = in[ITEM + pair + 1];
      while (b != 0) {
        u32 rest = a % b;
        a = b;
        b = rest;
      }
      sum += a;
    }
    out[ITEM] = sum;
  }
}
