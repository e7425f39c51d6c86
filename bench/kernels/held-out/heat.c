// A seven-point stencil on a cube with n cells along each edge, with fixed walls.
#include "../kernel.h"

KERNEL(float, float) {
  EACH_ITEM {
    u32 cell = ITEM % (n * n * n), x = cell % n, y = cell / n % n, z = cell / (n * n);
    float value = in[cell];
    if (x > 0 && y > 0 && z > 0 && x < n - 1 && y < n - 1 && z < n - 1) {
      float around = in[cell - 1] + in[cell + 1] + in[cell - n] + in[cell + n] + in[cell - n * n] + in[cell + n * n];
      value += (around - 6 * value) * 0.125f;
    }
    out[cell] = value;
  }
}
