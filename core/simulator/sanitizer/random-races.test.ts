/** Random accesses and barriers, against a list of who touches each byte. */
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runAssembly } from '../../../test-support/run-assembly';

const WAVES = 3;
const LOADS = { 1: 'u8 v4', 2: 'u16 v4', 4: 'b32 v4', 8: 'b64 v[4:5]', 16: 'b128 v[4:7]' };
const STORES = { 1: 'b8 v1, v4', 2: 'b16 v1, v4', 4: 'b32 v1, v4', 8: 'b64 v1, v[4:5]', 16: 'b128 v1, v[4:7]' };

const access = fc.record({
  wave: fc.nat(WAVES - 1),
  isStore: fc.boolean(),
  bytes: fc.constantFrom(1, 2, 4, 8, 16),
  first: fc.nat(200),
  step: fc.constantFrom(0, 1, 1, 2),
  exec: fc.oneof(fc.constantFrom(2n ** 64n - 1n, 0xffffn << 24n), fc.bigInt(1n, 2n ** 64n - 1n)),
});
const program = fc.array(fc.array(access, { minLength: 1, maxLength: 4 }), { minLength: 1, maxLength: 2 });

/** The access itself is the last line but two. Each store has a value of its own. */
function linesOf({ wave, isStore, bytes, first, step, exec }, number: number) {
  return [
    `s_mov_b32 exec_lo, ${exec & 0xffffffffn}`,
    `s_mov_b32 exec_hi, ${exec >> 32n}`,
    `v_cmpx_eq_u32 ${wave}, v2`,
    `v_mad_u32_u24 v1, v3, ${step * bytes}, ${first * bytes}`,
    ...[4, 5, 6, 7].map((register) => `v_mov_b32 v${register}, ${0x01010101 * (number + 1)}`),
    isStore ? `ds_store_${STORES[bytes]}` : `ds_load_${LOADS[bytes]}, v1`,
    's_wait_dscnt 0',
    's_mov_b64 exec, -1',
  ];
}

function reaches({ bytes, first, step, exec }, lane: number, byte: number) {
  return ((exec >> BigInt(lane)) & 1n) === 1n && Math.floor(byte / bytes) === first + lane * step;
}

function bytesOf(one) {
  const lanes = Array.from({ length: 64 }, (_, lane) => lane).filter((lane) => (one.exec >> BigInt(lane)) & 1n);
  const starts = lanes.map((lane) => (one.first + lane * one.step) * one.bytes);
  return starts.flatMap((start) => Array.from({ length: one.bytes }, (_, offset) => start + offset));
}

function race(left, right) {
  const others = new Set(bytesOf(right));
  return left.wave !== right.wave && (left.isStore || right.isStore) && bytesOf(left).some((byte) => others.has(byte));
}

test('a race is found exactly if there is one, and the lanes that it names share a byte', () => {
  const property = fc.property(program, (epochs) => {
    const all = epochs.flat();
    const lines = ['v_lshrrev_b32 v2, 6, v0', 'v_and_b32 v3, 63, v0'];
    const byLine = new Map();
    for (const epoch of epochs) {
      for (const one of epoch) byLine.set(lines.push(...linesOf(one, all.indexOf(one))) - 2, one);
      lines.push('s_barrier_signal -1', 's_barrier_wait -1');
    }
    const { findings } = runAssembly(lines.join('\n'), { sanitize: true, waveSize: 64, block: [64 * WAVES] });
    const races = [...findings.join('\n').matchAll(/:(\d+): fault: race: lane (\d+) .*which lane (\d+) .*s:(\d+);/g)];
    expect(races.length > 0).toBe(epochs.some((epoch) => epoch.some((one) => epoch.some((other) => race(one, other)))));
    for (const [, line, lane, otherLane, otherLine] of races.map((match) => match.map(Number))) {
      const [one, other] = [byLine.get(line), byLine.get(otherLine)];
      expect(race(one, other)).toBe(true);
      expect(bytesOf(one).some((byte) => reaches(one, lane, byte) && reaches(other, otherLane, byte))).toBe(true);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});
