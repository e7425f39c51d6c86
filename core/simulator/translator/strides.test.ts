import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { compileKernel } from '../../../test-support/compile-kernel';
import { prepareSource } from '../../../test-support/run-assembly';
import { describeWithLlvm } from '../../../test-support/tools';
import { Scheduler } from '../scheduling/scheduler';
import { Exit } from './engine';

/** Nine instructions a round. s3 counts the rounds, and v2 with it; data[0] gets each round's v2. */
const LOOP = `loop:
  s_add_co_u32 s3, s3, 1
  v_add_nc_u32 v2, 1, v2
  v_add_nc_u32 v3, 1, v2
inside:
  v_lshrrev_b32 v1, 18, v2
  v_lshlrev_b32 v1, 20, v1
load:
  global_load_b32 v4, v1, s[0:1]
  v_mov_b32 v3, 0
  global_store_b32 v3, v2, s[0:1]
  s_branch loop`;
const ROUND = 9;

/** A wave that has run for long enough to be taking strides. */
function warmWave(rounds: number) {
  const prepared = prepareSource(LOOP, { buffers: { data: new Uint32Array(1) }, registers: { 's[0:1]': '&data' } });
  const { dispatch, program, imageStart } = prepared;
  const [wave] = dispatch.startWorkgroup(0).waves;
  for (let done = 0; done < rounds; done += 1000) dispatch.runWave(wave, 1000 * ROUND);
  const addressOf = (label: string) => imageStart + Number(program.assembly.symbols.get(label).value);
  const state = () => ({ pc: wave.pc, s3: wave.scalars[3], v2: wave.vectors[64], v3: wave.vectors[96] });
  return { dispatch, wave, addressOf, state };
}

test('a long run still stops exactly where its fuel ends', () => {
  const { dispatch, wave, addressOf, state } = warmWave(50_000);
  expect(dispatch.runWave(wave, 5 * ROUND + 3)).toBe(Exit.outOfFuel);
  expect(state()).toEqual({ pc: addressOf('inside'), s3: 50_006, v2: 50_006, v3: 50_007 });
});

test('and at a breakpoint that is set later', () => {
  const { dispatch, wave, addressOf, state } = warmWave(50_000);
  dispatch.engine.setBreakpoint(addressOf('inside'), true);
  expect(dispatch.runWave(wave, 1000)).toBe(Exit.breakpoint);
  expect(state()).toEqual({ pc: addressOf('inside'), s3: 50_001, v2: 50_001, v3: 50_002 });
});

test('and at a fault, with all earlier instructions done', () => {
  const { dispatch, wave, addressOf, state } = warmWave(262_000);
  expect(() => dispatch.runWave(wave, 1000 * ROUND)).toThrow(/lane 0 .* loads 4 bytes/);
  expect(state()).toEqual({ pc: addressOf('load'), s3: 2 ** 18, v2: 2 ** 18, v3: 2 ** 18 + 1 });
  expect(wave.fuel).toBe(1000 * ROUND - 143 * ROUND - 5);
});

test('and at a breakpoint where a short loop starts, in every round', () => {
  const { dispatch } = prepareSource('loop: v_add_nc_u32 v2, 1, v2\ns_add_co_u32 s3, s3, 1\ns_branch loop');
  const [wave] = dispatch.startWorkgroup(0).waves;
  const start = wave.pc;
  for (let turn = 0; turn < 10; turn++) dispatch.runWave(wave, 3000);
  dispatch.engine.setBreakpoint(start, true);
  expect([dispatch.runWave(wave, 3000), wave.scalars[3]]).toEqual([Exit.breakpoint, 10_001]);
});

describeWithLlvm('strides and single steps go through the same states', () => {
  /** It updates memory in place, and its last loads reach past the buffer, so that strides are abandoned. */
  const KERNEL = `__attribute__((noinline)) static unsigned mix(unsigned x) { return x % 3 ? x * 7 + 1 : x / 3; }
    __attribute__((amdgpu_kernel)) void k(unsigned *data) {
      static __attribute__((address_space(3), loader_uninitialized)) unsigned tile[128];
      unsigned thread = __builtin_amdgcn_workitem_id_x(), item = __builtin_amdgcn_workgroup_id_x() * 128 + thread;
      unsigned own[16] = {1};
      for (unsigned round = 0; round < 40; round++) {
        tile[thread] = data[item] += own[round * thread % 16];
        __builtin_amdgcn_s_barrier();
        own[round % 16] = mix(tile[127 - thread] + data[item + 20]) + (unsigned)(1000.0f / (round + thread + 1));
        __builtin_amdgcn_s_barrier();
      }
    }`;

  test.each(['gfx942 -O2', 'gfx1201 -O2', 'gfx1030 -O0'])('for %s', (build) => {
    const [target, flag] = build.split(' ');
    const program = compileKernel(KERNEL, target, [flag]);
    function states(mostFuel: number) {
      const launch = {
        program,
        grid: [48],
        block: [128],
        buffers: { data: new Uint32Array(48 * 128) },
        args: ['&data'],
      };
      const { dispatch, bytesOf } = prepareSource(undefined, launch);
      const scheduler = new Scheduler(dispatch, (wave, fuel) => {
        const given = Math.min(fuel, mostFuel);
        const exit = dispatch.runWave(wave, given);
        wave.fuel += fuel - given;
        return exit;
      });
      const hashes = [];
      while (scheduler.run(9973).kind === 'paused') {
        const live = scheduler.resident.flatMap(({ waves }) => waves.filter(({ state }) => state !== 'ended'));
        const parts = live.flatMap(({ scalars, vectors, scratch, group }) => [scalars, vectors, scratch, group.lds]);
        hashes.push(
          parts.reduce((hash, part) => hash.update(part), createHash('sha1').update(bytesOf('data'))).digest('hex'),
        );
      }
      return hashes;
    }
    expect(states(Number.POSITIVE_INFINITY)).toEqual(states(1));
  });
});
