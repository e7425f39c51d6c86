// What surrounds a random kernel's three phases: a GPU kernel, or a host program that prints the same output.
typedef __UINT8_TYPE__ u8;
typedef __UINT16_TYPE__ u16;
typedef __UINT32_TYPE__ u32;
typedef __UINT64_TYPE__ u64;
typedef __INT8_TYPE__ i8;
typedef __INT16_TYPE__ i16;
typedef __INT32_TYPE__ i32;
typedef __INT64_TYPE__ i64;
typedef _Float16 f16;
typedef float f32;
typedef double f64;
typedef u16 Pair __attribute__((ext_vector_type(2)));

#define BLOCK_SIZE (BLOCK_X * BLOCK_Y)
#define TABLE_SIZE 11
#define ROW_SIZE (7 * VARIABLES)
#define PHASE static inline __attribute__((always_inline))

typedef struct {
  u8 u8s[VARIABLES];
  u16 u16s[VARIABLES];
  u32 u32s[VARIABLES];
  u64 u64s[VARIABLES];
  f16 f16s[VARIABLES];
  f32 f32s[VARIABLES];
  f64 f64s[VARIABLES];
  u16 *table;
} State;

typedef struct {
  const u64 *input;
  u64 *counters;
  u32 *groupCounters;
  const u32 *published;
  u32 salt, group, item, x, y;
} Context;

#define LEAST(a, b) ({ __auto_type left = (a); __auto_type right = (b); left < right ? left : right; })
#define MOST(a, b) ({ __auto_type left = (a); __auto_type right = (b); left > right ? left : right; })
#define TRUNCATED(T, a) ({ __auto_type value = (a); value > -2e9f && value < 2e9f ? (T)value : (T)3; })

#define INTEGER_INPUT(T) \
  PHASE T T##_at(const u64 *input, u32 index) { return ((const T *)input)[index % (INPUT_BYTES / sizeof(T))]; }
INTEGER_INPUT(u8)
INTEGER_INPUT(u16)
INTEGER_INPUT(u32)
INTEGER_INPUT(u64)

// Machines differ in the bits of a NaN, so all count as one. Three inputs in four are of a modest size.
#define FLOAT_SUPPORT(T, Bits)                                                                 \
  PHASE Bits T##_bits(T value) { return value == value ? __builtin_bit_cast(Bits, value) : 5; } \
  PHASE T T##_at(const u64 *input, u32 index) {                                                \
    Bits bits = Bits##_at(input, index);                                                       \
    return bits & 3 ? (T)(i16)bits * (T)0.03 : __builtin_bit_cast(T, bits);                    \
  }
FLOAT_SUPPORT(f16, u16)
FLOAT_SUPPORT(f32, u32)
FLOAT_SUPPORT(f64, u64)

#define PACKED(name, operation)                                                \
  PHASE u32 packed_##name(u32 first, u32 second) {                             \
    Pair a = __builtin_bit_cast(Pair, first), b = __builtin_bit_cast(Pair, second); \
    return __builtin_bit_cast(u32, operation);                                 \
  }
PACKED(add, a + b.yx)
PACKED(multiply, a * b + a)
PACKED(shift, a >> (b & (u16)15))

// Keeps a compiler from fusing a conversion with the operation before it, which changes the rounding.
PHASE f32 opaque(f32 value) {
  volatile f32 stored = value;
  return stored;
}

PHASE u32 phase0(State *s, Context c);
PHASE u32 phase1(State *s, Context c);
PHASE u32 phase2(State *s, Context c);

#define FOR_INTEGERS(DO) DO(u8) DO(u16) DO(u32) DO(u64)
#define FOR_FLOATS(DO) DO(f16) DO(f32) DO(f64)

PHASE u32 begin(State *s, Context c) {
  for (u32 index = 0; index < TABLE_SIZE; index++) s->table[index] = index;
#define LOAD(T) s->T##s[index] = T##_at(c.input, c.item * 3 + index * 101);
  for (u32 index = 0; index < VARIABLES; index++) {
    FOR_INTEGERS(LOAD) FOR_FLOATS(LOAD)
  }
  return s->u32s[0];
}

// The output is the counters, then a row for each work-item.
PHASE void end(State *s, Context c, u32 thread) {
  u64 *row = c.counters + COUNTERS + c.item * ROW_SIZE;
  s->u32s[0] += c.published[(thread + 1) % BLOCK_SIZE] + c.groupCounters[thread % COUNTERS];
#define STORE_INTEGER(T) *row++ = s->T##s[index];
#define STORE_FLOAT(T) *row++ = T##_bits(s->T##s[index]);
  for (u32 index = 0; index < VARIABLES; index++) {
    FOR_INTEGERS(STORE_INTEGER) FOR_FLOATS(STORE_FLOAT)
  }
}

#ifdef __AMDGPU__

#define IN_LDS static __attribute__((address_space(3), loader_uninitialized))

PHASE void synchronise(void) {
  __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup");
}

__attribute__((amdgpu_kernel)) void random_kernel(const u64 *input, u64 *output, u32 salt) {
  IN_LDS u32 published[2][BLOCK_SIZE];
  IN_LDS u32 groupCounters[COUNTERS];
  u32 x = __builtin_amdgcn_workitem_id_x(), y = __builtin_amdgcn_workitem_id_y(), thread = y * BLOCK_X + x;
  u32 group = __builtin_amdgcn_workgroup_id_y() * GRID_X + __builtin_amdgcn_workgroup_id_x();
  Context c = {input, output, (u32 *)groupCounters, 0, salt, group, group * BLOCK_SIZE + thread, x, y};
  u16 table[TABLE_SIZE];
  State s = {.table = table};
  if (thread < COUNTERS) groupCounters[thread] = 0;
#define STEP(function, side)                 \
  published[side][thread] = function(&s, c); \
  c.published = (u32 *)published[side];      \
  synchronise();
  STEP(begin, 0) STEP(phase0, 1) STEP(phase1, 0) STEP(phase2, 1)
  end(&s, c, thread);
}

#else

#include <stdio.h>
#include <stdlib.h>

int main(int count, char **arguments) {
  static u64 input[INPUT_BYTES / 8], output[COUNTERS + GRID_X * GRID_Y * BLOCK_SIZE * ROW_SIZE];
  static State states[BLOCK_SIZE];
  static u16 tables[BLOCK_SIZE][TABLE_SIZE];
  u32 (*steps[])(State *, Context) = {begin, phase0, phase1, phase2};
  u32 salt = atoi(arguments[1]);
  if (fread(input, 1, sizeof input, stdin) != sizeof input) return 1;
  for (u32 group = 0; group < GRID_X * GRID_Y; group++) {
    u32 published[2][BLOCK_SIZE], groupCounters[COUNTERS] = {0};
    for (u32 step = 0; step <= 4; step++) {
      for (u32 thread = 0; thread < BLOCK_SIZE; thread++) {
        u32 item = group * BLOCK_SIZE + thread, x = thread % BLOCK_X, y = thread / BLOCK_X;
        Context c = {input, output, groupCounters, published[(step + 1) % 2], salt, group, item, x, y};
        states[thread].table = tables[thread];
        if (step < 4) published[step % 2][thread] = steps[step](states + thread, c);
        else end(states + thread, c, thread);
      }
    }
  }
  return fwrite(output, 1, sizeof output, stdout) != sizeof output;
}

#endif
