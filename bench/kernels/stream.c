// Little work for each word of memory.
#include "kernel.h"

KERNEL(float, float) {
  EACH_ITEM { out[ITEM] = (in[ITEM] - in[ITEM + n]) * 0.75f + 2.0f; }
}
