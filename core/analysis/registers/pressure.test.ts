import { expect, test } from 'vitest';
import { kernel, programOf } from '../../../test-support/source-model';
import { assemble } from '../../assembler/assemble';
import { AssemblyCache } from '../../assembler/cache';
import { Program } from '../program';

/** A comment such as `; 2v 1s` gives the registers that must be live on its line. */
function check(text: string, target = 'gfx1030') {
  const [routine] = programOf(text, { target }).routines;
  const lines = text.split('\n');
  const measured = [...lines];
  routine.graph.instructions.forEach((_, index) => {
    const { line } = routine.siteOf(index);
    const { vgprs, agprs, sgprs } = routine.pressure.at(index);
    measured[line] = lines[line].replace(
      /\b\d+([vas])\b(?!.*;)/g,
      (_, kind) => ({ v: vgprs, a: agprs, s: sgprs })[kind] + kind,
    );
  });
  expect(text).toMatch(/; \d+[vas]/);
  expect(measured.join('\n')).toBe(text);
}

test('a value lives from its write to its last read', () => {
  check(`
    v_mov_b32 v1, 1                     ; 1v 1s
    v_mov_b32 v2, s7                    ; 2v 1s
    v_add_f32 v1, v1, v2                ; 2v 0s
    v_mov_b32 v9, 0                     ; 2v
    ds_write_b32 v1, v1                 ; 1v
    s_endpgm                            ; 0v`);
});

test('AGPRs are counted apart, and VCC is no SGPR', () => {
  check(
    `v_cmp_eq_u32 vcc, v0, v1                            ; 2v 4a 0s
     v_mfma_f32_4x4x1f32 a[0:3], v0, v1, a[0:3]          ; 2v 4a 0s
     s_nop 7                                             ; 0v 1a 0s
     v_accvgpr_read_b32 v0, a2                           ; 1v 1a 0s
     s_cbranch_vccz 0                                    ; 0v 0a 0s`,
    'gfx908',
  );
});

test('what a loop reads stays live all around it', () => {
  check(`
    v_mov_b32 v5, 3                     ; 2v
  again:
    v_add_f32 v1, v1, v5                ; 2v
    s_sub_u32 s0, s0, 1                 ; 2v 1s
    s_cbranch_scc0 again                ; 2v 1s
    ds_write_b32 v1, v1                 ; 1v 0s`);
});

test('a far jump is followed to its label', () => {
  check(`
    v_mov_b32 v1, 0                     ; 1v
    ds_write_b32 v1, v1                 ; 1v
    s_getpc_b64 s[0:1]                  ; 1v
    s_add_i32 s2, far, 4
    s_add_u32 s0, s0, s2
    s_addc_u32 s1, s1, 0
    s_setpc_b64 s[0:1]                  ; 1v
    s_endpgm                            ; 0v
  far:
    ds_write_b32 v1, v1                 ; 1v`);
});

test('the value of one branch survives the other, and is not live before either', () => {
  check(`
    v_mov_b32 v1, 0                     ; 1v
    ds_write_b32 v1, v1                 ; 1v
    s_and_saveexec_b32 s0, vcc_lo       ; 0v
    s_xor_b32 s0, exec_lo, s0           ; 0v
    s_cbranch_execz otherwise           ; 0v
    v_mov_b32 v1, 1                     ; 1v
  otherwise:
    s_andn2_saveexec_b32 s0, s0         ; 1v
    s_cbranch_execz after               ; 1v
    v_mov_b32 v2, 7                     ; 2v
    ds_write_b32 v2, v2                 ; 2v
    v_mov_b32 v1, 2                     ; 1v
  after:
    s_or_b32 exec_lo, exec_lo, s0       ; 1v
    ds_write_b32 v1, v1                 ; 1v`);
});

test('a default survives a write under partial EXEC, but not one under full EXEC', () => {
  check(`
    v_mov_b32 v1, 0                     ; 1v
    s_and_saveexec_b32 s0, vcc_lo       ; 1v
    v_mov_b32 v1, 1                     ; 1v
    s_or_b32 exec_lo, exec_lo, s0       ; 1v
    ds_write_b32 v1, v1                 ; 1v
    v_mov_b32 v1, 0                     ; 1v
    s_nop 0                             ; 0v
    v_mov_b32 v1, 1                     ; 1v`);
});

test('a register that is filled half by half, or lane by lane, is live in between', () => {
  check(`
    ds_read_u16_d16 v1, v0              ; 2v
    s_nop 0                             ; 2v
    ds_read_u16_d16_hi v1, v0           ; 2v
    ds_write_b32 v1, v1                 ; 1v
    v_writelane_b32 v2, s0, 0           ; 1v
    v_readlane_b32 s1, v2, 0            ; 1v
    s_nop 0                             ; 1v
    v_writelane_b32 v2, s0, 1           ; 1v`);
});

test('arguments stay live until the call, and results until the return', () => {
  check(`
    v_mov_b32 v0, 1                     ; 1v
    v_mov_b32 v1, 2                     ; 2v
    s_swappc_b64 s[30:31], s[4:5]       ; 2v
    v_mov_b32 v0, 3                     ; 1v
    s_nop 0                             ; 1v
    s_setpc_b64 s[34:35]                ; 1v`);
});

test('in a kernel, a register that nothing wrote holds no value', () => {
  check(
    kernel(`
    s_nop 0                                         ; 1v
    v_mad_u64_u32 v[2:3], null, v0, 3, v[0:1]       ; 2v`),
  );
});

test('a bad line leaves the values around it alone', () => {
  check(`
    v_mov_b32 v1, 1                     ; 1v
    v_add_f32 v1                        ; 1v
    ds_write_b32 v1, v1                 ; 1v`);
});

test('the peak is the first line with the most vector registers', () => {
  const [routine] = programOf('s_nop 0\nds_load_b128 v[0:3], v0\nds_store_b128 v0, v[0:3]').routines;
  expect([routine.pressure.peak.vgprs, routine.peakSite.line]).toEqual([4, 1]);
});

test('a long chain of backward jumps needs no deep recursion', () => {
  const count = 15_000;
  const hops = Array.from({ length: count }, (_, hop) => `hop${hop + 1}: s_branch hop${hop}`);
  const [routine] = programOf(
    [`s_branch hop${count}`, 'hop0: ds_store_b32 v1, v2', 's_endpgm', ...hops].join('\n'),
  ).routines;
  expect(routine.pressure.at(0).vgprs).toBe(2);
});

test('only the function that was edited is analysed again', () => {
  const cache = new AssemblyCache();
  const version = (first: string, previous?: Program) => {
    const text = `.type f,@function\n.type g,@function\nf:\n${first}\ns_endpgm\ng:\nv_mov_b32 v0, v1\ns_endpgm`;
    return new Program(assemble({ path: 'a.s', text }, { target: 'gfx942' }, cache), previous?.memos);
  };
  const before = version('s_nop 0');
  const pressures = before.routines.map((routine) => routine.pressure);
  const after = version('s_nop 0\nv_mov_b32 v3, v4', before);
  expect(after.routines.map((routine, index) => routine.pressure === pressures[index])).toEqual([false, true]);
});
