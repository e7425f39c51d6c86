// Runs the kernel in KERNEL_FILE on the host: host GROUPS N INPUT OUTPUT OUTPUT_BYTES. Prints its best time in ms.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include KERNEL_FILE

static double milliseconds(void) {
  struct timespec now;
  timespec_get(&now, TIME_UTC);
  return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

int main(int argc, char **argv) {
  u32 groups = atoi(argv[1]), n = atoi(argv[2]);
  FILE *input = fopen(argv[3], "rb");
  fseek(input, 0, SEEK_END);
  size_t inputBytes = ftell(input), outputBytes = atol(argv[5]);
  rewind(input);
  void *in = malloc(inputBytes), *out = malloc(outputBytes);
  fread(in, 1, inputBytes, input);

  double best = 1e30;
  for (int round = 0; round < 3; round++) {
    memset(out, 0, outputBytes);
    double start = milliseconds();
    for (u32 group = 0; group < groups; group++) bench(group, in, out, n);
    double spent = milliseconds() - start;
    if (spent < best) best = spent;
  }
  fwrite(out, 1, outputBytes, fopen(argv[4], "wb"));
  printf("%f\n", best);
}
