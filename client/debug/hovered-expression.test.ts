import { expect, test } from 'vitest';
import { hoveredExpression } from './hovered-expression';

/** `^` marks the mouse. */
function hover(marked) {
  const line = marked.replace('^', '');
  const span = hoveredExpression(line, marked.indexOf('^'));
  return span && line.slice(span.start, span.end);
}

test.each([
  ['s_mov_b64 ^s[4:5], 0', 's[4:5]'],
  ['s_mov_b64 s[4:^5], 0', 's[4:5]'],
  ['v_mov_b32 v[ba^se + 1], 0', 'v[base + 1]'],
  ['v_mov_b32 v[table[^1]], 0', 'v[table[1]]'],
  ['v_mov_b16 v3^.h, v[x].l', 'v3.h'],
  ['v_mov_b16 v3.h, ^v[x].l', 'v[x].l'],
  ['v_add_f32 v0, -|^v1|, v2', 'v1'],
  ['loop: s_mov_b32 exec_lo, vcc_lo^', 'vcc_lo'],
  ['ds_load_b32 v0, v1 offset:^STRIDE*4', 'STRIDE'],
  ['^count = 4', 'count'],
  ['s_add_u32 ^desc[1], desc[1], 1', 'desc[1]'],
  ['s_mov_b32 /* to */ ^s0, 1', 's0'],
])('%s evaluates %s', (marked, expression) => {
  expect(hover(marked)).toBe(expression);
});

test.each([
  '  v_^mov_b32 v0, 0',
  'loop: v_^mov_b32 v0, 0',
  'v_dual_mov_b32 v0, 0 :: v_^dual_mov_b32 v1, 0',
  'v_mov_b32 v0, 0x^10',
  'ds_load_b32 v0, v1 off^set:4',
  's_waitcnt vm^cnt(0)',
  's_nop 0 ; keeps ^v1',
  's_nop 0 // keeps ^v1',
  'v_mov_b32 v0,  ^ v1',
])('%s evaluates nothing', (marked) => {
  expect(hover(marked)).toBeUndefined();
});
