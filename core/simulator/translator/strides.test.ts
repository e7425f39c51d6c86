import { expect, test } from 'vitest';
import { prepareSource } from '../../../test-support/run-assembly';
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
