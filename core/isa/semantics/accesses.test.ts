import { expect, test } from 'vitest';
import { instructionOf } from '../../../test-support/instructions';
import { Scalar } from '../registers';
import { defaultMachine } from '../target';
import { targetNamed } from '../targets';
import { accessesOf, type RegisterAccess } from './accesses';

const NAMES = new Map<number, string>([
  [Scalar.vccLo, 'vcc'],
  [Scalar.execLo, 'exec'],
  [Scalar.m0, 'm0'],
  [Scalar.scc, 'scc'],
  [Scalar.mode, 'mode'],
]);

function accesses(text: string, target = 'gfx1201') {
  return accessesOf(instructionOf(text, target), defaultMachine(targetNamed(target)));
}

/** `reads -> writes`, with `:count` for several registers and `~` for a partial write. */
function check(text: string, expected: string, target?: string) {
  const name = ({ file, index, count, partial }: RegisterAccess) => {
    const first = file === 'vector' ? `v${index}` : (NAMES.get(index) ?? `s${index}`);
    return `${partial ? '~' : ''}${first}${count > 1 ? `:${count}` : ''}`;
  };
  const { reads, writes } = accesses(text, target);
  expect(`${reads.map(name).join(' ')} -> ${writes.map(name).join(' ')}`.trim(), text).toBe(expected);
}

test('implicit registers', () => {
  check('s_add_co_ci_u32 s0, s1, 1', 's1 scc -> s0 scc');
  check('s_and_saveexec_b64 s[0:1], vcc', 'vcc:2 exec:2 -> s0:2 exec:2 scc', 'gfx900');
  check('v_div_fmas_f32 v0, v1, v2, v3', 'v1 v2 v3 vcc exec -> v0');
  check('v_cmpx_eq_u32 v0, v1', 'v0 v1 exec -> exec');
  check('v_readlane_b32 s0, v1, 3', 'v1 -> s0');
  check('s_mov_b32 s0, src_scc', 'scc -> s0');
  check('s_mov_b32 s0, s1', 's1 -> s0');
  check('s_cbranch_vccz 1', 'vcc ->');
});

test('accumulators are read and written', () => {
  check('v_fmac_f32 v0, v1, v2', 'v0 v1 v2 exec -> v0');
  check('v_swap_b32 v0, v1', 'v0 v1 exec -> v0 v1');
  check('buffer_atomic_add v0, off, s[0:3], 0', 'v0 s0:4 exec:2 ->', 'gfx900');
  check('buffer_atomic_add v0, off, s[0:3], 0 glc', 'v0 s0:4 exec:2 -> v0', 'gfx900');
});

test('partial writes', () => {
  check('v_add_f16 v0, v1, v2', 'v1 v2 exec -> ~v0');
  check('v_add_f16 v0, v1, v2', 'v1 v2 exec:2 -> v0', 'gfx900');
  check('v_writelane_b32 v0, s0, 1', 's0 -> ~v0');
  check('v_mov_b32 v0, v1 row_shr:1 bound_ctrl:1', 'v1 exec -> v0');
  check('v_mov_b32 v0, v1 row_shr:1', 'v1 exec -> ~v0');
  check('ds_load_u16_d16_hi v0, v1', 'v1 exec -> ~v0');
});

test('both halves of a VOPD pair count', () => {
  check('v_dual_mov_b32 v0, s0 :: v_dual_cndmask_b32 v1, v2, v3', 's0 exec v2 v3 vcc exec -> v0 v1');
});

test('an instruction with no definition goes by the roles of its operands', () => {
  check('image_load v[0:1], v2, s[0:7] dmask:3', 'v2 s0:8 exec:2 -> v0:2', 'gfx900');
  expect(accesses('image_store v0, v2, s[0:7] dmask:1', 'gfx900').memory).toEqual({ kind: 'store', space: 'image' });
});

test('control flow, memory and indexing', () => {
  const flows = [
    's_nop 0',
    's_branch 1',
    's_cbranch_scc0 1',
    's_swappc_b64 s[0:1], s[2:3]',
    's_setpc_b64 s[0:1]',
    's_endpgm',
  ];
  expect(flows.map((text) => accesses(text).flow)).toEqual([
    'next',
    'branch',
    'conditionalBranch',
    'call',
    'indirectJump',
    'end',
  ]);
  expect(accesses('s_load_b32 s0, s[0:1], 0').memory).toEqual({ kind: 'load', space: 'scalar' });
  expect(accesses('ds_add_u32 v0, v1').memory).toEqual({ kind: 'atomic', space: 'lds' });
  expect(accesses('ds_permute_b32 v0, v1, v2').memory).toBeUndefined();
  expect(accesses('v_movreld_b32 v0, v1').indexed).toBe(true);
});
