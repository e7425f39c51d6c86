// f64 arithmetic with a division and a square root in every step.
#include "kernel.h"

KERNEL(float, double) {
  EACH_ITEM {
    double x = 1 + in[ITEM], y = 0, vx = 0, vy = 0.8;
    for (u32 step = 0; step < n; step++) {
      double squared = x * x + y * y, pull = 0.01 / (squared * __builtin_sqrt(squared));
      vx -= x * pull, vy -= y * pull;
      x += vx * 0.01, y += vy * 0.01;
    }
    out[ITEM] = x + y;
  }
}
