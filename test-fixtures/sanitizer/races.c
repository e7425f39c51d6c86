// Kernels for 4 workgroups of 192 work-items, with zeroed buffers. Each comes twice: NAME_racy has a race between the
// lines that are marked, and NAME_correct has none.
typedef unsigned u32;

#define GROUP __builtin_amdgcn_workgroup_id_x()
#define THREAD __builtin_amdgcn_workitem_id_x()
#define GROUPS 4
#define THREADS 192
#define ITEM (GROUP * THREADS + THREAD)
#define SHARED static __attribute__((address_space(3), loader_uninitialized))

#define DEVICE __MEMORY_SCOPE_DEVICE
#define BLOCK __MEMORY_SCOPE_WRKGRP
#define LOAD(place, order, scope) __scoped_atomic_load_n(place, __ATOMIC_##order, scope)
#define STORE(place, value, order, scope) __scoped_atomic_store_n(place, value, __ATOMIC_##order, scope)
#define ADD(place, value, order, scope) __scoped_atomic_fetch_add(place, value, __ATOMIC_##order, scope)
#define SWAP(place, value, order, scope) __scoped_atomic_exchange_n(place, value, __ATOMIC_##order, scope)
#define FENCE(order) __builtin_amdgcn_fence(__ATOMIC_##order, "agent")
#define KEEP_ORDER __asm volatile("" ::: "memory")
#define SLEEP __builtin_amdgcn_s_sleep(1)
#define BARRIER                                            \
  do {                                                     \
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup"); \
    __builtin_amdgcn_s_barrier();                          \
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup"); \
  } while (0)
#define FORGOTTEN(statement) \
  do {                       \
    KEEP_ORDER;              \
    if (correct) statement;  \
    KEEP_ORDER;              \
  } while (0)

#define BUFFERS u32 *flags, u32 *data, u32 *out
#define PAIR(name)                                                                            \
  __attribute__((always_inline)) static void name(BUFFERS, int correct);                      \
  __attribute__((amdgpu_kernel)) void name##_racy(BUFFERS) { name(flags, data, out, 0); }     \
  __attribute__((amdgpu_kernel)) void name##_correct(BUFFERS) { name(flags, data, out, 1); }  \
  static void name(BUFFERS, int correct)

PAIR(beside_a_counter) {
  if (THREAD) return;
  ADD(flags, 1, SEQ_CST, DEVICE);
  data[correct ? GROUP : 0] = GROUP + 1; // race
}

PAIR(beside_an_lds_counter) {
  SHARED u32 count, tile[THREADS];
  if (THREAD == 0) count = 0;
  BARRIER;
  u32 ticket = ADD(&count, 1, RELAXED, BLOCK);
  KEEP_ORDER;
  tile[THREAD] = ticket; // race
  FORGOTTEN(BARRIER);
  if (THREAD >= 64) out[ITEM] = tile[THREAD - 64]; // race
}

PAIR(written_after_the_flag) {
  if (THREAD || GROUP > 1) return;
  if (GROUP == 0) {
    if (correct) data[0] = 7;
    ADD(flags, 1, RELEASE, DEVICE);
    KEEP_ORDER;
    if (!correct) data[0] = 7; // race
  } else {
    while (!LOAD(flags, ACQUIRE, DEVICE)) SLEEP;
    out[0] = data[0]; // race
  }
}

PAIR(flag_without_release) {
  if (THREAD || GROUP > 1) return;
  if (GROUP == 1) {
    data[0] = 7; // race
    FORGOTTEN(FENCE(RELEASE));
    STORE(flags, 1, RELAXED, DEVICE);
  } else {
    while (!LOAD(flags, ACQUIRE, DEVICE)) SLEEP;
    out[0] = data[0]; // race
  }
}

PAIR(flag_without_acquire) {
  if (GROUP == 0 && THREAD == 0) {
    data[0] = 7; // race
    STORE(flags, 1, RELEASE, DEVICE);
  }
  if (GROUP == 0) return;
  if (THREAD == 0) {
    while (!LOAD(flags, RELAXED, DEVICE)) SLEEP;
    FORGOTTEN(FENCE(ACQUIRE));
  }
  BARRIER;
  out[ITEM] = data[THREAD]; // race
}

PAIR(the_wrong_flag) {
  if (THREAD) return;
  if (GROUP < 2) {
    data[GROUP] = GROUP + 1; // race
    STORE(flags + GROUP, 1, RELEASE, DEVICE);
  } else {
    while (!LOAD(flags + (correct ? 0 : 1), ACQUIRE, DEVICE)) SLEEP;
    out[GROUP] = data[0]; // race
  }
}

PAIR(a_chain_of_flags) {
  if (THREAD) return;
  if (GROUP == 0) data[0] = 7; // race
  if (GROUP > (correct ? 0 : 1))
    while (!LOAD(flags + GROUP - 1, ACQUIRE, DEVICE)) SLEEP;
  STORE(flags + GROUP, 1, RELEASE, DEVICE);
  if (GROUP == GROUPS - 1) out[0] = data[0]; // race
}

PAIR(two_locks) {
  if (THREAD % 64) return;
  u32 *lock = flags + (correct ? 0 : GROUP % 2);
  while (SWAP(lock, 1, ACQUIRE, DEVICE)) SLEEP;
  data[0] += 1; // race
  STORE(lock, 0, RELEASE, DEVICE);
}

PAIR(a_ticket_lock) {
  if (THREAD % 64) return;
  u32 ticket = ADD(flags, 1, RELAXED, DEVICE);
  while (LOAD(flags + 1, ACQUIRE, DEVICE) != ticket) SLEEP;
  if (correct) data[0] += 1;
  STORE(flags + 1, ticket + 1, RELEASE, DEVICE);
  KEEP_ORDER;
  if (!correct) {
    FENCE(RELEASE);
    data[0] += 1; // race
  }
}

PAIR(the_last_group_sums) {
  SHARED u32 ticket;
  data[ITEM] = ITEM + 1; // race
  FENCE(SEQ_CST);
  FORGOTTEN(BARRIER);
  if (THREAD == 0) {
    ticket = ADD(flags, 1, RELAXED, DEVICE);
    FENCE(SEQ_CST);
  }
  BARRIER;
  if (ticket != GROUPS - 1) return;
  out[THREAD] = data[THREAD] + data[THREADS + THREAD]; // race
  if (THREAD == 0) flags[0] = 0;
}

PAIR(a_grid_barrier) {
  for (u32 round = 1; round <= 3; round++) {
    u32 *half = data + round * GROUPS * THREADS;
    half[ITEM] = ITEM + round; // race
    BARRIER;
    if (THREAD == 0) {
      ADD(flags, 1, RELEASE, DEVICE);
      while (LOAD(flags, ACQUIRE, DEVICE) < round * GROUPS) SLEEP;
    }
    FORGOTTEN(BARRIER);
    out[ITEM] += half[(ITEM + THREADS) % (GROUPS * THREADS)]; // race
  }
}

PAIR(a_flag_in_lds) {
  SHARED u32 flag, message[64];
  if (THREAD == 0) flag = 0;
  if (THREAD < 64) message[THREAD] = 0;
  BARRIER;
  if (THREAD == 64) {
    message[0] = 7; // race
    STORE(&flag, 1, RELEASE, BLOCK);
  } else if (THREAD % 64 == 0) {
    if (correct)
      while (!LOAD(&flag, ACQUIRE, BLOCK)) SLEEP;
    out[ITEM] = message[0]; // race
  }
}

PAIR(a_flag_of_the_workgroup) {
  if (THREAD == 64) {
    data[GROUP] = 7; // race
    STORE(flags + GROUP, 1, RELEASE, BLOCK);
  } else if (THREAD % 64 == 0) {
    if (correct)
      while (!LOAD(flags + GROUP, ACQUIRE, BLOCK));
    out[ITEM] = data[GROUP]; // race
  }
}

PAIR(a_lock_in_lds) {
  SHARED u32 lock, sum;
  if (THREAD == 0) lock = sum = 0;
  BARRIER;
  if (THREAD % 64 == 0) {
    if (correct || THREAD < 128)
      while (SWAP(&lock, 1, ACQUIRE, BLOCK)) SLEEP;
    sum += THREAD + 1; // race
    if (correct || THREAD < 128) STORE(&lock, 0, RELEASE, BLOCK);
  }
  BARRIER;
  out[ITEM] = sum;
}

PAIR(zeroed_by_the_first_group) {
  if (ITEM == 0) {
    data[0] = 0; // race
    STORE(flags, 1, RELEASE, DEVICE);
  }
  if (THREAD) return;
  if (correct)
    while (!LOAD(flags, ACQUIRE, DEVICE)) SLEEP;
  ADD(data, 1, RELAXED, DEVICE); // race
}

PAIR(a_histogram_read_too_soon) {
  SHARED u32 bins[64];
  if (THREAD < 64) bins[THREAD] = 0;
  BARRIER;
  ADD(bins + THREAD % 32, 1, RELAXED, BLOCK); // race
  FORGOTTEN(BARRIER);
  if (THREAD >= THREADS - 32) out[ITEM] = bins[THREAD % 32]; // race
}

PAIR(several_readers) {
  SHARED u32 value;
  if (THREAD == 0) value = GROUP;
  BARRIER;
  out[ITEM] = value; // race
  // The first wave then waits until the others have read, but in a way that orders nothing.
  if (THREAD < 32)
    for (int turn = 0; turn < 4; turn++) SLEEP;
  FORGOTTEN(BARRIER);
  if (THREAD == 0) *(volatile __attribute__((address_space(3))) u32 *)&value = 99; // race
}

PAIR(a_reader_in_another_group) {
  out[ITEM] = data[THREAD % 2 + (correct ? 2 * GROUP : 0)]; // race
  BARRIER;
  if (ITEM == GROUPS * THREADS - 1) data[correct ? 2 * GROUP : 0] = 7; // race
}

PAIR(bytes_of_one_word) {
  if (THREAD) return;
  unsigned char *bytes = (unsigned char *)data;
  bytes[GROUP] = GROUP + 1; // race
  KEEP_ORDER;
  if (GROUP == GROUPS - 1) out[0] = bytes[correct ? GROUP : 0]; // race
}

PAIR(a_sum_by_compare_and_swap) {
  if (THREAD % 64) return;
  if (!correct) {
    data[0] += 3; // race
    return;
  }
  u32 old = data[0];
  while (!__atomic_compare_exchange_n(data, &old, old + 3, 1, __ATOMIC_RELAXED, __ATOMIC_RELAXED));
}
