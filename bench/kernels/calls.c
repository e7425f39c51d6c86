// A function call in a loop.
#include "kernel.h"

__attribute__((noinline)) static u32 stir(u32 value, u32 round) {
  value += round * 0x61c88647;
  return (value ^ (value >> 13)) * 0x2545f491;
}

KERNEL(u32, u32) {
  EACH_ITEM {
    u32 value = in[ITEM];
    for (u32 round = 0; round < n; round++) value = stir(value, round);
    out[ITEM] = value;
  }
}
