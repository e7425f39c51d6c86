// Bilinear samples along a ray through an image of 512x512 pixels.
#include "../kernel.h"

KERNEL(float, float) {
  EACH_ITEM {
    float x = in[ITEM] * 250, y = in[ITEM + 1] * 250, sum = 0;
    for (u32 step = 0; step < n; step++, x += 1.7f, y += 0.9f) {
      u32 left = x, top = y;
      const float *pixel = in + top * 512 + left;
      float upper = pixel[0] + (pixel[1] - pixel[0]) * (x - left);
      float lower = pixel[512] + (pixel[513] - pixel[512]) * (x - left);
      sum += upper + (lower - upper) * (y - top);
    }
    out[ITEM] = sum;
  }
}
