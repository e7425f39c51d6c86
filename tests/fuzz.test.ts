/** A few cases of each of the fuzzer's subjects, and what it has found. */
import { describe, expect, test } from 'vitest';
import { regionsOf } from '../core/analysis/source/regions';
import { assemble } from '../core/assembler/assemble';
import { parseJson } from '../core/launch/launch-file';
import { allowingRefusal, caseOf, SUBJECTS } from '../fuzz/subject';
import { bare } from '../test-support/debug-launches';
import { check } from '../test-support/debug-transcript';
import { kernelSource } from '../test-support/kernel-source';
import { runSource } from '../test-support/run-assembly';
import { describeWithLlvm, scratchFolder } from '../test-support/tools';

const CASES = 6;
const NEEDING_CLANG = ['elf', 'dwarf', 'expressions'];

async function runCases(name: string) {
  const subject = await SUBJECTS[name](scratchFolder());
  for (let seed = 1; seed <= CASES; seed++) {
    await expect(allowingRefusal(() => caseOf(subject, seed).run())).resolves.toBeUndefined();
  }
}

test.each(Object.keys(SUBJECTS).filter((name) => !NEEDING_CLANG.includes(name)))('%s', runCases);

describeWithLlvm('with compiled code', () => test.each(NEEDING_CLANG)('%s', runCases));

describe('finds', () => {
  test.each(['global_store_b32 v[2:3], v0, off', 'flat_load_b32 v0, v[2:3]', 'flat_atomic_add_u32 v[2:3], v0'])(
    'an address beyond 2^53 faults in %s',
    async (access) => {
      const user = await check(bare(`v_mov_b32 v3, 0x76543210\n${access}\ns_endpgm`), '');
      expect((await user.act('start')).join()).toMatch(/fault: lane 0 .* at 0x7654321000000000, far from every buffer/);
    },
  );

  test('a very long expression is refused, and gets no completions', async () => {
    const user = await check(bare('s_endpgm', { stopOnEntry: true }), '');
    await user.act('start');
    await expect(user.value('v'.repeat(100_000))).rejects.toThrow('an expression may have 4096 characters');
    expect(await user.act(`complete ${'v'.repeat(100_000)} v`)).toEqual(['']);
  });

  test('metadata that is nested too deeply gets a diagnostic', () => {
    const text = `.amdgpu_metadata\na:\n  - {${' b:'.repeat(20_000)} 0 }\n  - 1\n.end_amdgpu_metadata\n`;
    const { diagnostics } = assemble({ path: 'a.s', text }, { target: 'gfx942' });
    expect(diagnostics.map(({ message }) => message)).toEqual(['the metadata nests too deeply']);
  });

  test.each([
    [0, -3],
    [-8, 4],
    [2 ** 40, 4],
  ])('an argument at offset %i with size %i is refused', (offset, size) => {
    const args = [{ '.offset': offset, '.size': size, '.value_kind': 'hidden_block_count_x' }];
    const source = kernelSource('', 'gfx1201', { kernarg_size: 8 }, { '.args': args });
    expect(() => runSource(source)).toThrow(`an impossible argument, with offset ${offset} and size ${size}`);
  });

  test('thousands of blocks inside each other give a hover few regions to search', () => {
    expect(regionsOf(Array(20_000).fill('shader main'), 'sp3')).toHaveLength(64);
  });

  test('JSON that is nested too deeply is refused', async () => {
    await expect(parseJson('['.repeat(100_000), 'a.json')).rejects.toThrow(
      'a.json: its brackets are nested too deeply',
    );
  });
});
