// Dynamic programming with one row of the table in a private array.
#include "../kernel.h"

#define LENGTH 48u

KERNEL(u8, u32) {
  EACH_ITEM {
    u32 row[LENGTH + 1];
    for (u32 column = 0; column <= n; column++) row[column] = column;
    for (u32 line = 0; line < n; line++) {
      u32 diagonal = row[0]++;
      for (u32 column = 1; column <= n; column++) {
        u32 best = diagonal + (((in[ITEM + line] ^ in[column]) & 3) != 0);
        diagonal = row[column];
        if (diagonal + 1 < best) best = diagonal + 1;
        if (row[column - 1] + 1 < best) best = row[column - 1] + 1;
        row[column] = best;
      }
    }
    out[ITEM] = row[n];
  }
}
