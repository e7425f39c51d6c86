import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { kernelSource } from '../../../test-support/kernel-source';
import { type Mode, runAssembly, runSource } from '../../../test-support/run-assembly';
import { RegionProfile } from './profile';

afterEach(() => vi.restoreAllMocks());

/** Far more than it takes for guesses to be made. s10 counts them down. */
const ROUNDS = 20_000;

const inLoop = (body: string) => `s_mov_b32 s10, ${ROUNDS}
  .Lround: ${body}
  s_sub_co_u32 s10, s10, 1
  s_cmp_lg_u32 s10, 0
  s_cbranch_scc1 .Lround`;

const counting = (length: number) => Uint32Array.from({ length }, (_, index) => index);

/** s[0:1] points to `a`, which counts from 0, and v1 has each lane's offset in a row. */
function run(body: string) {
  const scoring = vi.spyOn(RegionProfile.prototype, 'scoring');
  const settings = { mode: 'fast', registers: { 's[0:1]': '&a' }, buffers: { a: counting(64) } } as const;
  const result = runAssembly(`v_lshlrev_b32 v1, 2, v0\n${inLoop(body)}`, settings);
  expect(scoring, 'a block with guesses').toHaveBeenCalled();
  return result;
}

/** Sets v2 to v1, but in the last round to what the instruction gives. */
const lastRound = (instruction: string) => `${instruction}
  s_cmp_eq_u32 s10, 1
  s_cselect_b32 vcc_lo, -1, 0
  v_cndmask_b32 v2, v1, v2, vcc_lo`;

test('an access that breaks its habit still gets the right words', () => {
  const { vector } = run(`${lastRound('v_xor_b32 v2, 124, v1')}\nglobal_load_b32 v3, v2, s[0:1]`);
  expect(vector('v3')).toEqual([...counting(32)].toReversed());
});

test('a store that keeps its pattern but leaves its buffer faults, at the first lane outside', () => {
  expect(() => run(`${lastRound('v_add_nc_u32 v2, 136, v1')}\nglobal_store_b32 v2, v0, s[0:1]`)).toThrow(/lane 30 /);
});

test('offsets that wrap around 2^32 do not pass for a row', () => {
  const body = `${lastRound('v_add_nc_u32 v2, -8, v1')}\ns_sub_nc_u64 s[2:3], s[0:1], s[4:5]
    s_cmp_eq_u32 s10, 2\ns_cselect_b32 s4, -8, 0\nglobal_store_b32 v2, v0, s[2:3]`;
  expect(() => run(body)).toThrow(/lane 2 /);
});

test('a wrong guess after a store does not repeat the store', () => {
  const { buffers } = run(`global_load_b32 v3, v1, s[0:1]\nv_add_nc_u32 v3, 1, v3\nglobal_store_b32 v1, v3, s[0:1]
    ${lastRound('v_xor_b32 v2, 124, v1')}\nglobal_load_b32 v4, v2, s[0:1]`);
  expect(buffers.a[5]).toBe(5 + ROUNDS);
});

/** Each sets v2 from the lane's number in v0, within 1 KiB. The last ones change as the rounds go by. */
const SPREADS = [
  ...[0, 1, 2, 4, 8, 12, 16].map((step) => `v_mul_u32_u24 v2, ${step}, v0`),
  'v_xor_b32 v2, 31, v0\nv_lshlrev_b32 v2, 2, v2',
  'v_and_b32 v2, 12, v0\nv_lshlrev_b32 v2, 4, v2',
  'v_and_b32 v2, 0x33, v0\nv_lshlrev_b32 v2, 2, v2',
  'v_and_b32 v2, 0x1fc, v8',
  's_lshr_b32 s11, s10, 13\nv_lshlrev_b32 v2, s11, v0',
  's_and_b32 s11, s10, 0x3c\nv_lshl_add_u32 v2, v0, 2, s11\nv_min_u32 v2, 180, v2',
];
const MASKS = ['-1', '-1', '-1', '0xffff', '0x5a5a5a5a', '0', 's10'];
const LOADS = { u8: 'v8', i16: 'v9', b32: 'v10', b64: 'v[8:9]', b96: 'v[9:11]', b128: 'v[8:11]' };
const STORES = { b8: 'v12', b16: 'v13', b32: 'v14', b64: 'v[12:13]', b96: 'v[13:15]', b128: 'v[12:15]' };

/** v[4:5] is a flat address: s[20:21] points to the buffer, s[22:23] to the LDS and s[24:25] to private memory. */
const flatAt = (base: number) => `v_add_co_u32 v4, vcc_lo, s${base}, v2
  v_add_co_ci_u32 v5, null, s${base + 1}, 0, vcc_lo`;
const SPACES = [
  { prefix: 'global', setup: '', address: 'v2', last: ', s[20:21]' },
  { prefix: 'global', setup: flatAt(20), address: 'v[4:5]', last: ', off' },
  { prefix: 'ds', setup: '', address: 'v2', last: '' },
  { prefix: 'scratch', setup: '', address: 'v2', last: ', off' },
  ...[20, 22, 24].map((base) => ({ prefix: 'flat', setup: flatAt(base), address: 'v[4:5]', last: '' })),
];

const operation = fc
  .record({
    space: fc.constantFrom(...SPACES),
    load: fc.boolean(),
    size: fc.nat(5),
    offset: fc.constantFrom(0, 0, 4, 16, 256),
  })
  .map(({ space: { prefix, setup, address, last }, load, size, offset }) => {
    const [type, data] = Object.entries(load ? LOADS : STORES)[size];
    const operands = load ? `${data}, ${address}` : `${address}, ${data}`;
    return `${setup}\n${prefix}_${load ? 'load' : 'store'}_${type} ${operands}${last} offset:${offset}`;
  });

const STIR = [0, 1, 2, 3].map((word) => `v_mad_u32_u24 v${12 + word}, v${8 + word}, 5, v${12 + ((word + 1) % 4)}`);

const access = fc
  .tuple(fc.constantFrom(...SPREADS), fc.constantFrom(...MASKS), fc.oneof(operation, fc.constant('ds_add_u32 v2, v13')))
  .map(([spread, mask, text]) =>
    [spread, `s_mov_b32 exec_lo, ${mask}`, text, 's_mov_b32 exec_lo, -1', ...STIR].join('\n'),
  );

function resultOf(accesses: string[], waveSize: 32 | 64, mode: Mode) {
  const body = `s_mov_b64 s[22:23], src_shared_base\ns_mov_b64 s[24:25], src_private_base\nv_mov_b32 v12, v0
    ${inLoop(accesses.join('\n'))}
    v_lshlrev_b32 v2, 4, v0\nglobal_store_b128 v2, v[12:15], s[20:21] offset:2048`;
  const text = waveSize === 32 ? body : body.replaceAll('vcc_lo', 'vcc');
  const source = kernelSource(text, 'gfx1201', {
    wavefront_size32: Number(waveSize === 32),
    group_segment_fixed_size: 2048,
    private_segment_fixed_size: 2048,
    enable_private_segment: 1,
  });
  const buffers = { a: counting(1024).map((index) => Math.imul(index, 0x9e3779b1)) };
  return runSource(source, { mode, waveSize, lanes: waveSize, buffers, registers: { 's[20:21]': '&a' } }).buffers.a;
}

test('random accesses give what they give in the debugging mode, which never guesses', () => {
  const property = fc.property(
    fc.array(access, { minLength: 2, maxLength: 5 }),
    fc.constantFrom(32, 64),
    (accesses, waveSize) => {
      expect(resultOf(accesses, waveSize, 'fast')).toEqual(resultOf(accesses, waveSize, 'debug'));
    },
  );
  fc.assert(property, { seed: Number(process.env.LANEWISE_SEED ?? 1), numRuns: 20, endOnFailure: true });
});
