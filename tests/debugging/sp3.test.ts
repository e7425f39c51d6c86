import { test } from 'vitest';
import { check, fixture } from '../../test-support/debug-transcript';

const launch = { program: fixture('sum.sp3'), block: [32], registers: { s0: 10, s1: 20 } };

test('functions are frames, and a line in a loop binds to each round', () =>
  check(
    launch,
    `> break v_add_nc_u32
    > start
    breakpoint in (0,0,0)/0 lane 0: v_add_nc_u32 total, term, total
    > continue
    breakpoint in (0,0,0)/0 lane 0: v_add_nc_u32 total, term, total
    > stack
    accumulate: v_add_nc_u32 total, term, total
    main: accumulate(v_sum, s_terms[round])
    > step out
    step in (0,0,0)/0 lane 0: s_endpgm
    > step back
    step in (0,0,0)/0 lane 0: accumulate(v_sum, s_terms[round])`,
  ));

test('variables give the registers and numbers that they held at the instruction', () =>
  check(
    launch,
    `> break v_add_nc_u32 if round == 1 && total == 17
    > start
    breakpoint in (0,0,0)/0 lane 7: v_add_nc_u32 total, term, total
    > open Variables
    total = 17 (0x11)
    term = 20 (0x14)
    s_terms = 10 (0xa)
    v_sum = 17 (0x11)
    round = 1
    > s_terms[1] + ROUNDS
    22
    > set Variables/total/lane 8 = 100
    100 (0x64)
    > next
    step in (0,0,0)/0 lane 7: s_endpgm
    > v1@8
    120 (0x78)
    > term
    error: unknown name 'term'`,
  ));
