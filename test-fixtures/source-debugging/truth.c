// Every variable's value follows from the lane's number, so a test can tell a wrong one at any instruction.
#define GLOBAL __attribute__((address_space(1)))
#define SHARED static __attribute__((address_space(3), loader_uninitialized))

struct Pair {
  int low;
  float high;
};

static __attribute__((noinline)) long combine(long wide, double real, char letter, _Bool flag, struct Pair pair) {
  int cells[4] = {letter, letter + 1, letter + 2, letter + 3};
  long triple = wide * 3;
  return triple + (long)real + cells[pair.low & 3] + flag + (long)pair.high;
}

static __attribute__((noinline)) int forward(int given, short tiny) {
  int offset = given + 9;
  struct Pair made = {given, given * 0.5f};
  long total = combine((long)given << 33, given * 0.25, given + 1, given & 1, made);
  return total + offset + tiny;
}

static inline __attribute__((always_inline)) int inlined(int operand) {
  int shifted = operand >> 1;
  int divided = operand / 3;
  unsigned remainder = (unsigned)operand % 7;
  long widened = operand;
  _Bool isSmall = operand < -20;
  int flipped = operand ^ 0x55;
  return flipped * operand;
}

__attribute__((amdgpu_kernel)) void truth(GLOBAL int *out, GLOBAL const int *in, int rounds, int spent) {
  SHARED int first[64];
  SHARED int other[64];
  SHARED long few[2];
  int id = __builtin_amdgcn_workitem_id_x();
  int loaded = in[id];
  int negative = -loaded - 1;
  float half = loaded * 0.5f;
  double constant = 1.25;
  _Bool isOdd = loaded & 1;
  _Bool isUniform = rounds > 1;
  unsigned char byte = loaded + 250;
  short narrow = loaded * -300;
  long big = (long)loaded << 35;
  int table[4] = {id, loaded + 1, 7, -id};
  spent += 5;
  first[id] = loaded;
  other[id] = -loaded;
  if (id < 2)
    few[id] = id + 40;
  __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup");
  __builtin_amdgcn_s_barrier();
  int neighbour = first[id ^ 1] - other[id ^ 2] + few[id & 1];
  for (int round = 0; round < rounds + isOdd; round++) {
    int term = loaded * 1000 + round;
    out[id] += term + table[(round + loaded) & 3];
  }
  if (isOdd) {
    int odd = inlined(negative);
    out[id + 64] = odd + byte;
  } else if (isUniform) {
    int even = loaded * 5 + spent;
    out[id + 128] = even + narrow;
  }
  out[id + 192] = forward(loaded, narrow) + half * constant + (big >> 20) + neighbour;
}
