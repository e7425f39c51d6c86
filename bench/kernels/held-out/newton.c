// Cube roots by Newton's method. It is built without optimisation.
#include "../kernel.h"

KERNEL(float, float) {
  EACH_ITEM {
    float goal = in[ITEM] + 1, root = 1;
    for (u32 step = 0; step < n; step++) root -= (root * root * root - goal) / (3 * root * root);
    out[ITEM] = root;
  }
}
