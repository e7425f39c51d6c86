/** Tests of what instructions compute, run through the simulator in both of its modes. */
import { isDeepStrictEqual } from 'node:util';
import { getFloat16, setFloat16 } from '@petamoriken/float16';
import fc from 'fast-check';
import { expect } from 'vitest';
import { MODES, type RunSettings, runAssembly } from './run-assembly';

export type Bits = number | bigint;

export interface LaneSettings {
  readonly target?: string;
  /** The MODE register; by default denormals are kept and results round to nearest. */
  readonly floatMode?: number;
  /** Hides differences between results that don't count. */
  readonly normalize?: (bits: bigint) => bigint;
}

export const KEEP_DENORMALS = 0xf0;
const SEED = 20_270_102;
const SAMPLES = 256;

/** Runs in both modes, which must agree on every register and buffer. */
export function runBothWays<Buffers extends Record<string, Uint8Array | Uint32Array | Float32Array | Float64Array>>(
  text: string,
  settings: RunSettings<Buffers> = {},
) {
  const [debug, fast] = MODES.map((mode) => runAssembly(text, { ...settings, mode }));
  const stateOf = (run: typeof debug) => [run!.waves.map((wave) => [wave.scalars, wave.vectors]), run!.buffers];
  expect(isDeepStrictEqual(stateOf(fast), stateOf(debug)), `the two modes agree on ${text}`).toBe(true);
  return debug!;
}

/** Gives each lane one row of inputs, in v[0:1], v[2:3], v[4:5] and v[6:7], and returns each lane's v[6:7]. */
export function resultsOf(text: string, rows: readonly (readonly Bits[])[], settings: LaneSettings = {}) {
  const { floatMode = KEEP_DENORMALS, target = 'gfx1201', normalize = (bits) => bits } = settings;
  const wordOf = (register: number) => (row: readonly Bits[]) =>
    Number(BigInt.asUintN(32, BigInt(row[register >> 1] ?? 0) >> BigInt(32 * (register & 1))));
  const registers = Object.fromEntries(Array.from({ length: 8 }, (_, n) => [`v${n}`, rows.map(wordOf(n))]));
  const program = `s_setreg_imm32_b32 hwreg(1), ${floatMode}\n${text}`;
  const [debug, fast] = MODES.map((mode) => {
    const run = runAssembly(program, { mode, target, lanes: rows.length, registers });
    const [low, high] = ['v6', 'v7'].map((name) => run.waves.flatMap((_, wave) => run.vector(name, wave)));
    return rows.map((_, lane) => normalize((BigInt(high![lane]!) << 32n) | BigInt(low![lane]!)));
  });
  expect(fast, `the two modes agree on ${text}`).toEqual(debug);
  return debug!;
}

/** One lane: the inputs, then the expected v[6:7]. */
export function check(text: string, inputs: readonly Bits[], expected: Bits, settings?: LaneSettings) {
  expect(hex(resultsOf(text, [inputs], settings)[0]!), text).toBe(hex(expected));
}

/** Compares with `oracle` on seeded random inputs. */
export function checkAgainst(
  text: string,
  inputs: readonly fc.Arbitrary<bigint>[],
  oracle: (...inputs: bigint[]) => Bits,
  settings: LaneSettings = {},
) {
  const { normalize = (bits) => bits } = settings;
  const rows = fc.sample(fc.tuple(...inputs), { seed: SEED, numRuns: SAMPLES });
  const results = resultsOf(text, rows, settings);
  const wrong = rows
    .map((row, lane) => ({ row, got: results[lane]!, want: normalize(BigInt(oracle(...row))) }))
    .filter(({ got, want }) => got !== want)
    .map(({ row, got, want }) => `(${row.map(hex).join(', ')}) gave ${hex(got)}, not ${hex(want)}`);
  expect(wrong.slice(0, 3), text).toEqual([]);
}

/** Uniform bits, mixed with values near the ends of the signed and unsigned ranges. */
export function anyBits(width: number) {
  const size = 1n << BigInt(width);
  const nearEdge = fc.tuple(fc.constantFrom(0n, size / 2n), fc.bigInt(-3n, 3n));
  return fc.oneof(
    { weight: 3, arbitrary: fc.noBias(fc.bigInt(0n, size - 1n)) },
    nearEdge.map(([edge, distance]) => BigInt.asUintN(width, edge + distance)),
  );
}

const view = new DataView(new ArrayBuffer(8));

function floatKind(width: number, fractionBits: number, get: () => number, set: (value: number) => void) {
  const spare = BigInt(64 - width);
  const lastExponent = 2 ** (width - 1 - fractionBits) - 1;
  const middle = lastExponent >> 1;
  const bits = (value: number) => {
    set(value);
    return view.getBigUint64(0) >> spare;
  };
  const value = (pattern: bigint) => {
    view.setBigUint64(0, BigInt.asUintN(64, pattern << spare));
    return get();
  };
  const exponents = fc.oneof(
    fc.noBias(fc.integer({ min: 0, max: lastExponent })),
    fc.integer({ min: middle - 4, max: middle + 4 }),
    fc.constantFrom(0, 1, lastExponent - 1, lastExponent),
  );
  return {
    name: `f${width}`,
    bits,
    value,
    /** Favours zeros, denormals, infinities and numbers close enough to cancel. */
    any: fc.tuple(fc.boolean(), exponents, anyBits(fractionBits)).map(([sign, exponent, fraction]) => {
      return (BigInt(sign) << BigInt(width - 1)) | (BigInt(exponent) << BigInt(fractionBits)) | fraction;
    }),
    /** Makes all NaNs alike. */
    normalize: (pattern: bigint) => (Number.isNaN(value(pattern)) ? -1n : pattern),
  };
}

export const F16 = floatKind(
  16,
  10,
  () => getFloat16(view, 0),
  (value) => setFloat16(view, 0, value),
);
export const F32 = floatKind(
  32,
  23,
  () => view.getFloat32(0),
  (value) => view.setFloat32(0, value),
);
export const F64 = floatKind(
  64,
  52,
  () => view.getFloat64(0),
  (value) => view.setFloat64(0, value),
);

export const laneNumbers = (count: number) => Array.from({ length: count }, (_, lane) => lane);

function hex(bits: Bits) {
  return `0x${(typeof bits === 'number' && bits < 0 ? bits >>> 0 : bits).toString(16)}`;
}
