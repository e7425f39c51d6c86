import { describe, expect, test } from 'vitest';
import { gridBarrier, RACE } from '../../../test-support/cooperating-kernels';
import { MODES, prepareSource, runAssembly, runSource, runToEnd } from '../../../test-support/run-assembly';
import { restoreCheckpoint, takeCheckpoint } from './checkpoint';
import { DeadlockWatch } from './deadlock-watch';
import { Scheduler } from './scheduler';
import { Exit } from '../translator/engine';

function withWords(registers: object, settings: object) {
  return { buffers: { words: new Uint32Array(2) }, registers: { 's[0:1]': '&words', ...registers }, ...settings };
}

describe.each(MODES)('in the %s mode', (mode) => {
  test('a barrier holds waves until all have stored, and waves that ended do not count', () => {
    const { vector } = runAssembly(
      `v_cmp_le_u32 vcc_lo, 64, v0
       s_cbranch_vccnz done
       v_lshlrev_b32 v1, 2, v0
       ds_store_b32 v1, v0
       s_barrier_signal -1
       s_barrier_wait -1
       v_xor_b32 v1, 128, v1
       ds_load_b32 v2, v1
       done:`,
      { mode, lanes: 96 },
    );
    expect([vector('v2', 0)[3], vector('v2', 1)[3]]).toEqual([35, 3]);
  });

  test('a wait without a signal is a deadlock that says where the waves are', () => {
    expect(() => runAssembly('s_nop 0\ns_barrier_wait -1', { mode, lanes: 64 })).toThrow(
      /^deadlock: .*\n {2}test.s:2, waiting at a barrier: waves \(0,0,0\)\/0, \(0,0,0\)\/1$/,
    );
  });

  test.each(['s_nop 0', 's_sleep 1', 's_sleep 1\ns_add_u32 s9, s9, 1'])(
    'workgroups wait for each other with %j',
    (pause) => {
      const { buffers } = runSource(gridBarrier(pause), withWords({ s2: 40 }, { mode, grid: [20], lanes: 64 }));
      expect([...buffers.words]).toEqual([40, 40]);
    },
  );

  function watch(source: string, settings: object) {
    const { dispatch } = prepareSource(source, { mode, ...settings });
    const scheduler = new Scheduler(dispatch);
    const watcher = new DeadlockWatch(scheduler, dispatch.plan.workgroupCount);
    for (let slice = 0; slice < 40; slice++) {
      expect(scheduler.run(1 << 16).kind).toBe('paused');
      const report = watcher.check();
      if (report !== undefined) return report;
    }
    return undefined;
  }

  test('polling for what can never happen is a deadlock', () => {
    expect(watch(gridBarrier(), withWords({ s2: 4 }, { grid: [3] }))).toMatch(/^deadlock: .*\n {2}test.s:[5-8]: wave/);
  });

  test('a loop that changes only memory is no deadlock', () => {
    const source = 'v_mov_b32 v2, 1\nagain: global_atomic_add_u32 v1, v2, s[0:1]\ns_sleep 1\ns_branch again';
    expect(watch(source, withWords({}, { lanes: 1 }))).toBeUndefined();
  });
});

test('however large the grid, a bounded number of workgroups is resident', () => {
  const { dispatch } = prepareSource(gridBarrier('s_sleep 1'), withWords({ s2: -1 }, { grid: [1e6], lanes: 1024 }));
  const scheduler = new Scheduler(dispatch);
  while (!scheduler.isSpinning) scheduler.run(1 << 16);
  expect(scheduler.resident.length).toBeGreaterThan(16);
  expect(scheduler.resident.length).toBeLessThanOrEqual(256);
});

describe('a racy kernel', () => {
  function start(runner?) {
    const { dispatch, bytesOf } = prepareSource(RACE, withWords({ s2: 3, s3: 9000 }, { grid: [3], lanes: 96 }));
    const scheduler = new Scheduler(dispatch, runner?.(dispatch));
    return { scheduler, outcome: () => [[...bytesOf('words')], scheduler.executed, scheduler.finishedCount] };
  }

  function uncutOutcome() {
    const { scheduler, outcome } = start();
    runToEnd(scheduler);
    return outcome();
  }

  test('ends the same wherever slices cut the run', () => {
    const { scheduler, outcome } = start();
    while (scheduler.run(777).kind === 'paused');
    expect(outcome()).toEqual(uncutOutcome());
  });

  test('ends the same wherever breakpoints cut the run', () => {
    const { scheduler, outcome } = start((dispatch) => (wave, fuel) => {
      const part = Math.min(fuel, 1001);
      const exit = dispatch.runWave(wave, part);
      wave.fuel += fuel - part;
      return exit === Exit.outOfFuel && part < fuel ? Exit.breakpoint : exit;
    });
    while (scheduler.run(Number.POSITIVE_INFINITY).kind === 'breakpoint');
    expect(outcome()).toEqual(uncutOutcome());
  });

  test('ends the same again from a checkpoint', () => {
    const { scheduler, outcome } = start();
    const first = takeCheckpoint(scheduler);
    scheduler.run(250_000);
    const middle = takeCheckpoint(scheduler, first);
    expect(takeCheckpoint(scheduler, middle).bytes).toBe(0);
    for (const checkpoint of [middle, first, middle]) {
      restoreCheckpoint(scheduler, checkpoint);
      runToEnd(scheduler);
      expect(outcome()).toEqual(uncutOutcome());
    }
  });

  test('can run one wave of a later workgroup, with only the help that its barriers need', () => {
    const { scheduler } = start();
    const { waves } = scheduler.admit(2);
    expect(scheduler.runWave(waves[1], Number.POSITIVE_INFINITY).kind).toBe('finished');
    expect(waves.map(({ state }) => state)).toEqual(['waiting', 'ended', 'waiting']);
    expect([0, 1, 2].map((index) => scheduler.statusOf(index))).toEqual(['pending', 'pending', 'resident']);
    runToEnd(scheduler);
    expect([scheduler.finishedCount, scheduler.statusOf(2)]).toEqual([3, 'finished']);
  });
});
