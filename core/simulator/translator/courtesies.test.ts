import { expect, test } from 'vitest';
import { MODES, runAssembly } from '../../../test-support/run-assembly';

const SWAP_WITHOUT_BARRIER = `v_lshlrev_b32 v1, 2, v0
  ds_store_b32 v1, v0
  s_barrier_signal -1
  s_barrier_wait -1
  v_xor_b32 v2, 128, v1
  ds_load_b32 v3, v2
  s_wait_dscnt 0
  ds_store_b32 v1, v3`;

test.each(MODES)('in %s mode all waves read a tile before one refills it, as they would in step', (mode) => {
  const { lds } = runAssembly(SWAP_WITHOUT_BARRIER, { mode, block: [64], sharedMemory: 256 });
  const words = new Uint32Array(lds.buffer, lds.byteOffset, 64);
  expect([...words]).toEqual(Array.from({ length: 64 }, (_, item) => item ^ 32));
});

test.each(MODES)('in %s mode also where the write is at the top of a loop', (mode) => {
  const loop = SWAP_WITHOUT_BARRIER.replace(
    'ds_store_b32 v1, v0',
    'v_mov_b32 v3, v0\nagain: s_nop 0\nds_store_b32 v1, v3',
  ).replace(/ds_store_b32 v1, v3$/, 's_sub_co_u32 s2, s2, 1\ns_cbranch_scc0 again');
  const { vector } = runAssembly(loop, { mode, block: [64], sharedMemory: 256, registers: { s2: 2 } });
  expect([vector('v3', 0)[5], vector('v3', 1)[5]]).toEqual([37, 5]);
});
