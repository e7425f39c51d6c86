// LDS atomics, merged with global ones.
#include "kernel.h"

KERNEL(u8, u32) {
  SHARED u32 bins[BLOCK];
  EACH_ITEM { bins[local] = 0; }
  SYNC;
  EACH_ITEM {
    for (u32 row = 0; row < n; row++) ATOMIC_ADD(&bins[in[((group & 63) * n + row) * BLOCK + local]], 1);
  }
  SYNC;
  EACH_ITEM { ATOMIC_ADD(&out[local], bins[local]); }
}
