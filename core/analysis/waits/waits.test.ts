import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { cursorIn, kernel, type Setup } from '../../../test-support/source-model';
import { explainAt } from '../explain/explain';
import { toPlainText } from '../explain/explanation';
import { applyEdits } from '../source/edits';
import { checkWaits } from './check';
import { type Rewrite, rewriteWaits } from './rewrite';

const findingsIn = (text: string, setup: Setup) => {
  const { model } = cursorIn(text, setup);
  expect(model.assembly.diagnostics).toEqual([]);
  return checkWaits(model.program);
};

/** A line that ends in `; CODE WAIT` must get that code and ask for that wait, and no other line gets anything. */
function check(target: string, text: string) {
  const expected = text
    .split('\n')
    .flatMap((line, number) => line.match(/; (.+)/)?.[1].replace(/^/, `${number} `) ?? []);
  const found = findingsIn(text, { target }).map(({ range, code, message }) =>
    [range.line, code.replace('wait/', ''), ...(message.match(/needs (.*?)(,|$| if)/)?.slice(1, 2) ?? [])].join(' '),
  );
  expect(found.sort()).toEqual(expected.sort());
}

/** Lines that start with `+` or `-` are what changes. */
function sidesOf(diff: string) {
  const without = (sign: string) =>
    diff
      .split('\n')
      .filter((line) => !line.trimStart().startsWith(sign))
      .map((line) => line.replace(/^\s*[+-]?\s*/, ''))
      .join('\n');
  return { before: without('+'), after: without('-') };
}

function rewritten(rewrite: Rewrite, text: string, setup: Setup) {
  const { model, file } = cursorIn(text, setup);
  return rewriteWaits(rewrite, model, file);
}

function checkRewrite(rewrite: Rewrite, target: string, diff: string) {
  const { before, after } = sidesOf(`${diff}\n`);
  expect(rewritten(rewrite, before, { target }).text).toBe(after);
  expect(rewritten(rewrite, after, { target }).text).toBe(after);
}

describe('the examples in docs/waits.md', () => {
  const page = readFileSync('docs/waits.md', 'utf8');
  const examples = [...page.matchAll(/### `(.+)`[^]*?```diff\s+; (\w+)( kernel)?\r?\n([^]*?)```/g)];

  test('cover every code', () => {
    const source = readFileSync('core/analysis/waits/check.ts', 'utf8');
    expect(examples.map(([, code]) => `'${code}'`).sort()).toEqual(source.match(/'wait\/[\w-]+'/g)?.sort());
  });

  test.each(examples.map((match) => match.slice(1)))('%s', (code, target, isKernel, diff) => {
    const [before, after] = Object.values(sidesOf(diff)).map((text) => (isKernel ? kernel(text) : text));
    const found = findingsIn(before, { target });
    expect(found).toMatchObject([{ code }]);
    expect(applyEdits(cursorIn(before, { target }).file, found[0].fix?.edits ?? [])).toBe(after);
    expect(findingsIn(after, { target })).toEqual([]);
  });
});

describe('counters', () => {
  const loadStoreUse = (wait: string) => `global_load_dword v1, v0, s[0:1]
    global_store_dword v0, v2, s[0:1]
    v_mov_b32 v3, v1 ; missing ${wait}`;

  test('stores count with loads only on gfx9', () => {
    check('gfx90a', loadStoreUse('s_waitcnt vmcnt(1)'));
    check('gfx1030', loadStoreUse('s_waitcnt vmcnt(0)'));
    check('gfx1201', loadStoreUse('s_wait_loadcnt 0x0'));
  });

  test('a scalar load proves nothing about LDS, and needs a count of 0 itself', () =>
    check(
      'gfx942',
      `ds_read_b32 v1, v0
       ds_read_b32 v2, v0
       s_load_dword s2, s[0:1], 0
       s_waitcnt lgkmcnt(1)
       v_mov_b32 v3, v1
       v_mov_b32 v3, v2 ; too-weak s_waitcnt lgkmcnt(0)
       s_load_dword s3, s[0:1], 0
       s_load_dword s4, s[0:1], 0
       s_waitcnt lgkmcnt(1)
       s_mov_b32 s5, s3 ; too-weak s_waitcnt lgkmcnt(0)`,
    ));

  test('a full counter proves the oldest operation complete', () => {
    const after = (count: number) => `ds_read_b32 v1, v0\n.rept ${count}\nds_write_b32 v0, v0\n.endr\nv_mov_b32 v2, v1`;
    check('gfx900', `${after(14)} ; missing s_waitcnt lgkmcnt(14)`);
    check('gfx900', after(15));
    check('gfx1010', `${after(15)} ; missing s_waitcnt lgkmcnt(15)`);
  });

  test('flat loads use two counters, in order from gfx10 on', () => {
    const loads = `s_mov_b64 s[0:1], src_shared_base
      flat_load_dword v1, v[4:5]
      flat_load_dword v2, v[4:5]
      v_mov_b32 v3, v1 ; missing`;
    check('gfx908', `${loads} s_waitcnt vmcnt(0) lgkmcnt(0)`);
    check('gfx1100', `${loads} s_waitcnt vmcnt(1) lgkmcnt(1)`);
    check('gfx1201', `${loads} s_wait_loadcnt 0x1 and s_wait_dscnt 0x1`);
  });

  test('in bare code, the LDS counter of a flat load is a warning only if LDS is used', () => {
    const load = 'flat_load_dword v1, v[4:5]\ns_waitcnt vmcnt(0)\nv_mov_b32 v3, v1';
    check('gfx1030', `${load} ; flat s_waitcnt lgkmcnt(0)`);
    check('gfx1030', `ds_write_b32 v0, v0\n${load} ; missing s_waitcnt lgkmcnt(0)`);
  });

  test('gfx12 counts samples apart, and has waits for two counters', () =>
    check(
      'gfx1201',
      `image_sample v1, v0, s[0:7], s[8:11] dmask:1 dim:SQ_RSRC_IMG_1D
       ds_load_b32 v2, v0
       global_load_b32 v3, v0, s[0:1]
       s_wait_loadcnt_dscnt 0x0
       v_add_f32 v4, v2, v3
       v_mov_b32 v4, v1 ; missing s_wait_samplecnt 0x0`,
    ));

  test('a load may follow another into a register only if it lands later', () => {
    const twice = 'global_load_dword v1, v0, s[0:1]\nglobal_load_dword v1, v0, s[2:3]';
    check('gfx1100', `${twice}\nds_read_b32 v1, v0 ; overwrite s_waitcnt vmcnt(0)`);
    check('gfx1201', `${twice} ; overwrite s_wait_loadcnt 0x0`);
  });

  test('an export holds its sources and EXEC', () =>
    check(
      'gfx1030',
      `exp mrt0 v0, v1, v2, v3
       exp mrt1 v4, v4, v4, v4
       v_mov_b32 v5, v0
       v_mov_b32 v0, 0 ; overwrite s_waitcnt expcnt(1)
       s_mov_b32 exec_lo, -1 ; overwrite s_waitcnt expcnt(0)`,
    ));

  test('an interpolation has a wait built in', () =>
    check(
      'gfx1100',
      `lds_param_load v1, attr0.x
       lds_param_load v2, attr0.y
       v_interp_p10_f32 v3, v1, v0, v1 wait_exp:1
       v_interp_p10_f32 v4, v2, v0, v2 wait_exp:1 ; too-weak s_waitcnt expcnt(0)`,
    ));

  test('a 16-bit load leaves the other half free', () =>
    check(
      'gfx942',
      `ds_read_u16_d16_hi v1, v0
       v_add_f16 v2, v1, v1
       ds_write_b16 v0, v1
       v_pk_add_f16 v2, v1, v1 ; missing s_waitcnt lgkmcnt(1)`,
    ));

  test('one buffer of LDS may be read while another fills', () =>
    check(
      'gfx942',
      `buffer_load_dword v0, s[0:3], 0 offen lds
       buffer_load_dword v0, s[0:3], s4 offen lds
       s_waitcnt vmcnt(1)
       ds_read_b32 v1, v0
       s_waitcnt lgkmcnt(0)
       s_barrier ; barrier s_waitcnt vmcnt(0)`,
    ));
});

describe('control flow', () => {
  test('the path with the fewest younger loads decides', () =>
    check(
      'gfx900',
      `ds_read_b32 v1, v0
       s_cbranch_vccz join
       ds_read_b32 v2, v0
       join: ds_read_b32 v3, v0
       s_waitcnt lgkmcnt(2)
       v_mov_b32 v4, v1 ; too-weak s_waitcnt lgkmcnt(1)`,
    ));

  const twoTests = (second: string, count: number) => `ds_read_b32 v1, v0
    s_cmp_eq_u32 s2, 1
    s_cbranch_scc1 skip
    ds_read_b32 v2, v0
    skip: s_cmp_eq_u32 ${second}, 1
    s_cbranch_scc1 done
    s_waitcnt lgkmcnt(${count}) vmcnt(0)
    v_mov_b32 v3, v1`;
  const withEnd = (text: string) => `global_load_dword v9, v0, s[0:1]\n${text}\ndone: s_endpgm`;

  test('branches on the same register may rule a path out', () => {
    check('gfx900', withEnd(twoTests('s2', 1)));
    check('gfx900', withEnd(`${twoTests('s3', 1)} ; too-weak s_waitcnt lgkmcnt(0)`));
  });

  test('but not all paths', () => check('gfx900', withEnd(`${twoTests('s2', 2)} ; too-weak s_waitcnt lgkmcnt(0)`)));

  test('loads stay in flight into a subroutine and out of it', () =>
    check(
      'gfx900',
      `ds_read_b32 v1, v0
       s_call_b64 s[4:5], helper
       v_mov_b32 v3, v2 ; missing s_waitcnt vmcnt(0)
       s_endpgm
       helper: v_mov_b32 v3, v1 ; missing s_waitcnt lgkmcnt(0)
       global_load_dword v2, v0, s[0:1]
       s_setpc_b64 s[4:5]`,
    ));

  test('unknown code may wait for anything, and issue anything', () =>
    check('gfx900', 'ds_read_b32 v1, v0\ns_swappc_b64 s[4:5], s[6:7]\nv_mov_b32 v2, v1\ns_waitcnt vmcnt(0)'));

  test("a function's first wait is for its caller", () =>
    check('gfx900', '.type f,@function\nf: s_waitcnt 0\nv_nop\ns_waitcnt 0 ; needless\ns_setpc_b64 s[30:31]'));

  test('other lanes may be written while a load is in flight', () =>
    check('gfx900', 'ds_read_b32 v1, v0\ns_not_b64 exec, exec\nv_mov_b32 v1, 0'));

  test('a wait for stores that a loop piles up is needed', () =>
    check('gfx900', 'top: global_store_dword v0, v1, s[0:1]\ns_waitcnt vmcnt(40)\ns_cbranch_scc0 top'));
});

describe('insert', () => {
  test('waits as late and as weakly as it can, and not inside a clause', () =>
    checkRewrite(
      'insert',
      'gfx1100',
      `global_load_b32 v1, v0, s[0:1]
       global_load_b32 v2, v0, s[0:1]
     + s_waitcnt vmcnt(1)
       v_mov_b32 v3, v1
     + s_waitcnt vmcnt(0)
       s_clause 0x1
       global_load_b32 v4, v0, s[0:1]
       global_load_b32 v5, v2, s[0:1]`,
    ));

  test('waits before a call for what precedes it, and in the body with the lowest count', () =>
    checkRewrite(
      'insert',
      'gfx900',
      `.macro use source
       ds_write_b32 v0, v0
       v_mov_b32 v9, \\source
       .endm
       .macro copy stores
       global_load_dword v8, v0, s[0:1]
       .rept \\stores
       global_store_dword v0, v0, s[0:1]
       .endr
     + s_waitcnt vmcnt(2)
       v_mov_b32 v9, v8
       .endm
       ds_read_b32 v1, v0
       ds_read_b32 v2, v0
     + s_waitcnt lgkmcnt(1)
       use v1
       copy 3
       copy 2`,
    ));

  test('keeps line endings, indentation and labels', () => {
    const text = '\tds_read_b32 v1, v0\r\nl:\tv_mov_b32 v2, v1 ; use';
    expect(rewritten('insert', text, { target: 'gfx900' }).text).toBe(
      '\tds_read_b32 v1, v0\r\nl:\ts_waitcnt lgkmcnt(0)\r\n  \tv_mov_b32 v2, v1 ; use',
    );
  });

  test("writes SP3's spelling", () =>
    checkRewrite(
      'insert',
      'gfx900',
      `shader main
       type(CS)
       flat_load_dword v1, v[2:3]
     + s_waitcnt vmcnt(0) & lgkmcnt(0)
       v_mov_b32 v4, v1
       s_endpgm
       end`,
    ));

  test('leaves what is silenced', () =>
    checkRewrite('insert', 'gfx900', 'ds_write_b32 v0, v1\ns_barrier ; lanewise-ignore wait/barrier'));

  test('leaves included files alone', () => {
    const files = { 'part.s': 'ds_read_b32 v1, v0\nv_mov_b32 v2, v1' };
    expect(rewritten('insert', '.include "part.s"', { target: 'gfx900', files })).toMatchObject({
      edits: [],
      elsewhere: [{ range: { file: 'part.s', line: 1 } }],
    });
  });

  test('refuses to move the target of a branch that has no label', () => {
    const text = 's_cbranch_scc0 3\nds_read_b32 v1, v0\nv_mov_b32 v2, v1\ns_endpgm';
    expect(() => rewritten('insert', text, { target: 'gfx900' })).toThrow('main.s:1: moving code would break');
  });
});

describe('expand', () => {
  test('gives each load a step, and stores none', () =>
    checkRewrite(
      'expand',
      'gfx900',
      `global_load_dword v1, v0, s[0:1]
       global_store_dword v0, v0, s[0:1]
       global_load_dword v2, v0, s[0:1]
       global_load_dword v3, v0, s[0:1]
     + s_waitcnt vmcnt(3)
     + s_waitcnt vmcnt(1)
       s_waitcnt vmcnt(0)`,
    ));

  test('leaves a counter that is out of order', () =>
    checkRewrite('expand', 'gfx900', 'ds_read_b32 v1, v0\nds_read_b32 v2, v0\ns_memtime s[0:1]\ns_waitcnt lgkmcnt(0)'));
});

describe('trim', () => {
  test('keeps one of two equal waits, and a wait for stores', () =>
    checkRewrite(
      'trim',
      'gfx1030',
      `ds_read_b32 v1, v0
       ds_read_b32 v2, v0
     - s_waitcnt lgkmcnt(1)
       s_waitcnt lgkmcnt(0)
     - s_waitcnt lgkmcnt(0) ; again
       global_store_dword v1, v2, s[0:1]
       s_waitcnt_vscnt null, 0`,
    ));

  test("keeps a macro's wait that one call needs", () =>
    checkRewrite('trim', 'gfx900', '.macro sync\ns_waitcnt 0\nv_nop\n.endm\nsync\nds_read_b32 v1, v0\nsync'));

  test('keeps a wait that is also a wait state', () =>
    checkRewrite(
      'trim',
      'gfx900',
      `- s_waitcnt vmcnt(0)
       v_mov_b32 v1, 0
       s_waitcnt vmcnt(0)
       s_nop 0
       v_mov_b32_dpp v2, v1 row_shr:1`,
    ));

  test('keeps a wait whose hint is silenced', () =>
    checkRewrite('trim', 'gfx900', 's_waitcnt 0 ; lanewise-ignore wait/needless'));
});

test('the hover of a wait lists what it retires and what it leaves', () => {
  const text = `global_store_dword v0, v0, s[0:1]
    s_cbranch_scc0 join
    global_load_dword v1, v0, s[0:1]
    join: global_load_dword v2, v0, s[0:1]
    s_wa$0itcnt vmcnt(1)`;
  expect(toPlainText(explainAt(cursorIn(text, { target: 'gfx900' }))?.explanation ?? [])).toContain(
    `Retires 2 operations:

- global_store_dword v0, v0, s[0:1] on line 1
- global_load_dword v1, v0, s[0:1] on line 3

Leaves in flight 1 operation:

- global_load_dword v2, v0, s[0:1] on line 4`,
  );
});
