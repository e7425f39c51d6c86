import { test } from 'vitest';
import { check, fixture, programOf } from '../../test-support/debug-transcript';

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

const SHADER = `
#define FIRST 10
var pair = s4
function fill(base, n)
  for var k = 0; k < n; k++
    v_mov_b32 v[base + k], FIRST + k
  end
end
shader other
  s_endpgm
end
shader main
  asic(GFX11)
  user_sgpr_count(2)
  tgid_x_en(1)
  var n = 7
  var lanes = v0
  s_mov_b64 pair, 3
  fill(4, 2)
  if n < 0
    s_nop 1
  end
  for var round = 0; round < 3; round++
    s_add_u32 pair[1], pair[1], round
  end
  s_endpgm
end`;

const shadowing = (changes = {}) => ({
  program: programOf(SHADER, 'k.sp3'),
  grid: [3],
  block: [64],
  registers: {},
  ...changes,
});

test('each frame has its own variables', async () => {
  await check(
    shadowing(),
    `> break fill(4
    > start
    breakpoint in (0,0,0)/0 lane 0: fill(4, 2)
    > n
    7
    > step in
    step in (0,0,0)/0 lane 0: v_mov_b32 v[base + k], FIRST + k
    > stack
    fill: v_mov_b32 v[base + k], FIRST + k
    main: fill(4, 2)
    > open Variables
    k = 0
    base = 4
    n = 2
    pair = 3
    s_tgid_x = 0
    > clear
    > next
    step in (0,0,0)/0 lane 0: v_mov_b32 v[base + k], FIRST + k
    > k
    1
    > v[base].u32
    10
    > step out
    step in (0,0,0)/0 lane 0: s_add_u32 pair[1], pair[1], round`,
  );
});

test('a breakpoint binds to each instruction of its line, and not to a line that is left out', async () => {
  await check(
    shadowing({ grid: [1] }),
    `> break s_nop 1
    unverified: a condition leaves this line out
    > break v_mov_b32 log k is {k}
    > break s_add_u32 log round {round}
    > start
    k is 0
    k is 1
    round 0
    round 1
    round 2
    main finished on gfx1100: 1 workgroup of 1 wave
    exited with 0`,
  );
});
