// Turns 16x16 tiles of four-channel pixels through the LDS; the image is n pixels wide.
#include "kernel.h"

typedef u32 Pixel __attribute__((ext_vector_type(4)));

KERNEL(Pixel, Pixel) {
  SHARED Pixel tile[16][17];
  u32 left = group % (n / 16) * 16, top = group / (n / 16) % (n / 16) * 16;
  EACH_ITEM { tile[local / 16][local % 16] = in[(top + local / 16) * n + left + local % 16]; }
  SYNC;
  EACH_ITEM { out[(left + local / 16) * n + top + local % 16] = tile[local % 16][local / 16]; }
}
