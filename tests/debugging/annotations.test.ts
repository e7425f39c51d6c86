/** What the editor shows at the ends of lines. */
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { expressionsIn } from '../../client/debug/hovered-expression';
import { bare, rotate, scale } from '../../test-support/debug-launches';
import { check, programOf } from '../../test-support/debug-transcript';
import { describeWithLlvm } from '../../test-support/tools';

const linesOf = (file: string) => readFileSync(file, 'utf8').split('\n');

describe('inline values', () => {
  async function valuesAtStop(launch, actions: string[], lineCount: number) {
    const user = await check(launch, '');
    for (const action of actions) await user.act(action);
    const [frame] = (await user.client.request('stackTrace', { threadId: user.threadId })).stackFrames;
    const lines = linesOf(frame.source.path)
      .map((text, line) => ({ line, expressions: expressionsIn(text).map(({ start, end }) => text.slice(start, end)) }))
      .slice(frame.line - lineCount, frame.line);
    const { values } = await user.client.request('lanewise/inlineValues', { frameId: frame.id, lines });
    return values.map(({ line, text }) => `${line + 1 - frame.line}: ${text}`);
  }

  test('registers have their written names and the types of their instructions, each on its last line', async () => {
    expect(await valuesAtStop(scale(), ['break v_mul_f32', 'start', 'lane 3'], 4)).toEqual([
      '0: v[vgprValue] = 3',
      '0: s8 = 2.5',
      '-2: v3 = 12 (0xc)',
      expect.stringMatching(/^-2: s\[4:5] = 0x\w+ \(x\)$/),
      '-3: v[vgprIndex] = 3',
    ]);
  });

  test("a symbol means what it did on its line, and a macro's parameters show as their registers", async () => {
    const code = '.macro put to\nv_mov_b32 \\to, 9\n.endm\nat = 1\nv_mov_b32 v[at], 7\nat = 2\nput v[at]\ns_endpgm';
    expect(await valuesAtStop(bare(code), ['break put v', 'start'], 3)).toEqual(['0: v[at] = 0', '-2: v[at] = 7']);
    expect(await valuesAtStop(bare(code), ['break v_mov_b32', 'start'], 1)).toEqual(['0: v2 = 0']);
  });
});

describe('execution counts', () => {
  async function counting(launch) {
    const user = await check(launch, '');
    const { client } = user;
    const receive = client.receive.bind(client);
    let latest = [];
    client.receive = (message) => {
      if (message.event === 'lanewise/counts') latest = message.body.lines;
      receive(message);
    };
    const countOf = (text: string) => {
      const count = latest.find(({ place }) => linesOf(place.file)[place.line].includes(text));
      return count && [count.instructions, count.activeLanes / count.allLanes];
    };
    const turnOn = () => client.request('lanewise/setCounting', { isOn: true }).then(() => user.act('wait'));
    return { user, countOf, turnOn, all: () => latest };
  }

  test('a run ends with them', async () => {
    const { user, countOf } = await counting(scale({ __count: true }));
    await user.act('start');
    expect(countOf('v_cmpx_gt_u32')).toEqual([6, 1]);
    expect(countOf('s_cbranch_execz')).toEqual([6, 150 / 192]);
    expect(countOf('v_mul_f32')).toEqual([5, 150 / 160]);
    expect(countOf('v_mov_b32')).toBeUndefined();
  });

  test("they can be asked for at a stop, follow it back and forth, and include a line's macros", async () => {
    const code = `.macro twice\nv_nop\nv_nop\n.endm
      s_mov_b32 s4, 10
      again:
      s_lshr_b32 exec_lo, exec_lo, 8
      twice ; call
      s_sub_u32 s4, s4, 1
      s_cbranch_scc0 again
      s_endpgm`;
    const { user, countOf, turnOn } = await counting(bare(code));
    await user.act('break s_sub_u32 hits 3');
    await user.act('start');
    expect(await turnOn()).toEqual(['focus in (0,0,0)/0 lane 0: s_sub_u32 s4, s4, 1']);
    expect(countOf('; call')).toEqual([6, (24 + 16 + 8) / 96]);
    await user.act('step back');
    expect(countOf('; call')).toEqual([4, (24 + 16) / 64]);
    await user.act('s4 = 2');
    await user.act('clear');
    await user.act('continue');
    expect(countOf('s_sub_u32')).toEqual([5, (24 + 16 + 8) / 160]);
  });

  describeWithLlvm('in HIP', () => {
    test('a source line has the lanes that took its branch, and each dispatch adds to it', async () => {
      const source = `#include <hip/hip_runtime.h>
        __global__ void some(int *out, int count) {
          if (threadIdx.x < count)
            *out = 1; // taken
        }
        int main() {
          int *out;
          (void)hipMalloc(&out, 4);
          some<<<1, 32>>>(out, 4);
          some<<<1, 32>>>(out, 12);
          return hipDeviceSynchronize();
        }`;
      const { user, countOf } = await counting({
        program: programOf(source, 'some.hip'),
        target: 'gfx1201',
        compilerFlags: ['-O2'],
        __count: true,
      });
      await user.act('start');
      expect(countOf('// taken')[1]).toBe((4 + 12) / 64);
    });
  });

  test('replays and moves of the focus count nothing twice', async () => {
    const plain = await counting(rotate(3, 4, { __count: true }));
    await plain.user.act('start');
    const { user, turnOn, all } = await counting(rotate(3, 4));
    for (const action of ['break ds_load', 'start', 'continue', 'focus (2,0,0)/1']) await user.act(action);
    await turnOn();
    for (const action of ['next', 'reverse continue', 'step back', 'clear', 'continue']) await user.act(action);
    expect(all().length).toBeGreaterThan(10);
    expect(all()).toEqual(plain.all());
  });
});
