import { expect, test } from 'vitest';
import { debuggeeOf } from '../../../test-support/debug-launches';
import { FREELY } from './executor';

const unobserved = { before: () => FREELY };

test('the scheduler counts what ran before a fault, as it does in a replay', async () => {
  const { timeline } = debuggeeOf('s_nop 0\ns_nop 0\nglobal_store_b32 v0, v0, s[0:1]\ns_endpgm');
  expect(await timeline.run(undefined, unobserved)).toMatchObject({ kind: 'failed', lane: 0 });
  expect([timeline.now, timeline.scheduler.executed]).toEqual([2, 2]);
});

test('every moment of a run in which waves take turns is the same from whichever side it is reached', async () => {
  const text = `v_mov_b32 v1, 0
    .Lloop:
    global_atomic_add_u32 v2, v1, v0, s[0:1] th:TH_ATOMIC_RETURN
    s_wait_loadcnt 0
    v_xad_u32 v0, v0, v2, 1
    s_add_co_u32 s9, s9, 1
    s_cmp_lt_u32 s9, 9000
    s_cbranch_scc1 .Lloop
    s_endpgm`;
  const launch = {
    grid: [2],
    block: [96],
    buffers: { sum: { type: 'u32', count: 1 } },
    registers: { 's[0:1]': '&sum' },
  };
  const { timeline } = debuggeeOf(text, launch);
  const state = () => timeline.liveWaves().map((wave) => [wave.pc, ...wave.vectors.subarray(0, 96)]);
  const seen = new Map();
  for (let time = 7919; time < 300_000; time += 7919) {
    await timeline.run(undefined, { before: () => time - timeline.now });
    seen.set(time, state());
  }
  for (const [time, expected] of [...seen.entries()].reverse().concat([...seen])) {
    await timeline.goTo(time);
    expect(state(), `at ${time}`).toEqual(expected);
  }
});
