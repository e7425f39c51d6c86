import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseExpression } from '../../core/debugger/expression/syntax';
import { UserError } from '../../core/support/errors';
import { bare, rotate, scale } from '../../test-support/debug-launches';
import { check } from '../../test-support/debug-transcript';

const atTheStore = `
  > break global_store_b32 v3
  > start
  breakpoint in (0,0,0)/0 lane 0: global_store_b32 v3, v[vgprValue], s[6:7]
  > focus (2,0,0)/0 lane 3
  focus in (2,0,0)/0 lane 3: global_store_b32 v3, v[vgprValue], s[6:7]`;

/** Each row is an expression and what a watch shows. */
async function checkValues(launch, opening: string, rows: string[][]) {
  await check(launch, opening + rows.map(([expression, value]) => `\n> ${expression}\n${value}`).join(''));
}

test('registers are unsigned, and can be read as other types and in other lanes', () =>
  checkValues(scale(), atTheStore, [
    ['v1', '131 (0x83)'],
    ['$V1', '131 (0x83)'],
    ['v1@7', '135 (0x87)'],
    ['v[vgprIndex + 2]', '524 (0x20c)'],
    ['v2', '0x43a3c000 (f32 327.5)'],
    ['v2.f32', '327.5'],
    ['v2@4.f32', '330'],
    ['v2.f32@($_lane + 1)', '330'],
    ['v2.h', '17315 (0x43a3)'],
    ['v2.h.bf16', '326'],
    ['v[0:1]', '562640715779 (0x8300000003)'],
    ['v[0:3]', '{3, 131, 1134804992, 524}'],
    ['v[1:2].f32[1]', '327.5'],
    ['ttmp9', '2'],
    ['s[6:7]', 'ADDRESS (y)'],
    ['exec', '0x003fffff (lanes 0-21)'],
    ['exec[22]', '0'],
    ['popcount(exec)', '22'],
    ['pc', 'ADDRESS (scale.s:23)'],
    ['.Ldone - pc', '12'],
    ['v1 - 132', '4294967295'],
    ['v1.i32 - 132', '-1'],
  ]));

test("coordinates have HIP's and ROCgdb's names", () =>
  checkValues(
    bare('s_endpgm', { target: 'gfx942', grid: [3, 4, 5], block: [8, 4, 4], stopOnEntry: true }),
    `> start
    entry in (0,0,0)/0 lane 0: s_endpgm
    > focus block (2,1,3) thread (7,3,2)
    focus in (2,1,3)/1 lane 31: s_endpgm`,
    [
      ['threadIdx', '{x = 7, y = 3, z = 2}'],
      ['blockIdx.z * gridDim.y + blockDim.x', '20'],
      ['$_lane', '31'],
      ['$_lane_count', '64'],
      ['$_dispatch_pos', '"(2,1,3)/1"'],
      ['$_dispatch_pos == "(2,1,3)/1"', '1'],
      ['$_thread_workgroup_pos', '"1"'],
      ['$_lane_workgroup_pos', '"[7,3,2]"'],
      ['exec', '0xffffffffffffffff (lanes 0-63)'],
      ['lane', 'AMDGPU Lane 1:1:1:84/31 (2,1,3)[7,3,2]'],
    ],
  ));

test('memory is reached by buffer, by pointer and by address space', async () => {
  await checkValues(scale(), atTheStore, [
    ['x', '{0, 1, 2, 3, 4, 5, 6, 7, …}'],
    ['x[v1]', '131'],
    ['x[2:4]', '{2, 3, 4}'],
    ['x[1].u32 == 0x3f800000', '1'],
    ['&x[5]', 'ADDRESS (x + 20 bytes)'],
    ['&x[5] - x', '5'],
    ['*(x + 5)', '5'],
    ['((float*)s[4:5])[9]', '9'],
    ['*(float*)(s[4:5] + v3)', '131'],
    ['global#(s[4:5] + 8).f32', '2'],
  ]);
  await checkValues(
    rotate(1, 1),
    `> break ds_load_b32
    > start
    breakpoint in (0,0,0)/0 lane 0: ds_load_b32 v3, v2`,
    [
      ['local#0x10', '4'],
      ['*(int*)local#0x10', '4'],
      ['local#0x10[0:2]', '{4, 5, 6}'],
      ['local#v2', '32 (0x20)'],
      ['generic#0x1000000000014', '5'],
      ['private_lane#0', 'error: cannot access private_lane#0x0: a lane has 0 bytes of private memory'],
    ],
  );
});

test('arithmetic is that of C', () =>
  checkValues(scale(), atTheStore, [
    ['1 + 2 * 3 << 1', '14'],
    ['-7 / 2', '-3'],
    ['-7 % 2', '-1'],
    ['7 / 2.0', '3.5'],
    ['0.1f + 0.2f', '0.3'],
    ['010 + 0b11', '11'],
    ['-1 < 0u', '0'],
    ['0xffffffff == -1', '1'],
    ['4294967295 == -1', '0'],
    ['1 << 40', '1099511627776'],
    ['(u8)257 + (int)2.9', '3'],
    ['6 & 3 == 3', '0'],
    ['0 && 1 / 0', '0'],
    ['BLOCK > 32 ? min(2, 3) : 0', '2'],
    ['isnan(0.0 / 0) + isinf(1e308 * 10)', '2'],
  ]));

test("the user's names hide registers, and a symbol has the value that it had at the line", () =>
  checkValues(
    bare('.set s1, 5\n.set input, 4\n.set step, 1\ns_mov_b32 s2, step\n.set step, 2\ns_endpgm', {
      buffers: { a: { type: 'i8', values: [-1, -2] }, input: { type: 'u8', values: [7, 8] } },
      registers: { s1: 9 },
      stopOnEntry: true,
    }),
    `> start
    entry in (0,0,0)/0 lane 0: s_mov_b32 s2, step`,
    [
      ['s1', '5'],
      ['$s1', '9'],
      ['a[1]', '-2'],
      ['input', '4'],
      ['input[1]', '8'],
      ['open Buffers 0 2', 'a = {-1, -2}\ninput = {7, 8}'],
      ['(step)', '1'],
      ['next', 'step in (0,0,0)/0 lane 0: s_endpgm'],
      ['(step)', '2'],
    ],
  ));

test('a wrong expression says what is wrong', () =>
  checkValues(scale(), atTheStore, [
    ['vgprIndx', "error: unknown name 'vgprIndx'; did you mean vgprIndex?"],
    ['v1 +', "error: expected a value after 'v1 +'"],
    ['v256', 'error: v256 is out of range: gfx1201 has v0 to v255'],
    ['a0', 'error: gfx1201 has no accumulation registers'],
    ['v1@32', 'error: there is no lane 32: a wave has lanes 0 to 31'],
    ['v1.f64', 'error: f64 takes 64 bits, but the value has 32'],
    ['s[5:4]', 'error: the range 5:4 runs backwards'],
    ['x[192]', 'error: index 192 is outside 0 to 191'],
    ['*0', 'error: cannot access 0x0: no buffer is there'],
    ['threadIdx.w', "error: no member 'w'; there are x, y, z"],
    ['threadIdx + 1', 'error: choose a member: x, y, z'],
    ['1.5 & 1', "error: '&' takes integers, not floats"],
    ['v1 / 0', 'error: division by zero'],
    ['lds#0', "error: 'lds' is not an address space; they are global, generic, local, private_lane"],
    ['('.repeat(2000), 'error: an expression may have 1000 tokens at most'],
  ]));

test('the deepest expressions allowed fit on the stack', () => {
  expect(parseExpression(`${'('.repeat(499)}1${')'.repeat(499)}`).kind).toBe('constant');
  expect(() => parseExpression('('.repeat(1000))).toThrow(UserError);
});

test('any text gives a value or a message', async () => {
  const user = await check(scale(), atTheStore);
  const pieces = `v1 s x exec pc threadIdx local# generic# .f32 .u64 .h .x @ [ ] : ( ) (f16) (i8*)
    * & - + / << ! ? 0 1 1e99 "a" abs`.split(/\s+/);
  const texts = fc.sample(fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 6 }), {
    seed: 1,
    numRuns: 3000,
  });
  const answers = await Promise.all(
    texts.map((text) => user.value(text.join(' ')).catch((error) => `${text.join(' ')}: ${error.message}`)),
  );
  expect(answers.filter((answer) => answer.includes('internal error'))).toEqual([]);
});
