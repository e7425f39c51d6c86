import { describe, expect, test } from 'vitest';
import { kernelSource } from '../../test-support/kernel-source';
import { prepareSource } from '../../test-support/run-assembly';

const argument = (offset: number, size: number, kind: string, more = {}) => ({
  '.offset': offset,
  '.size': size,
  '.value_kind': kind,
  ...more,
});

function prepare(settings: object, fields: Record<string, number>, metadata?: object) {
  const buffers = { x: new Uint8Array(1) };
  const { memory, dispatch, warnings } = prepareSource(kernelSource('', 'gfx1201', fields, metadata), {
    buffers,
    ...settings,
  });
  return { words: (count: number) => [...memory.words(dispatch.plan.kernarg, count)], plan: dispatch.plan, warnings };
}

describe('with metadata', () => {
  const metadata = {
    '.max_flat_workgroup_size': 256,
    '.args': [
      argument(0, 4, 'by_value', { '.name': 'n', '.type_name': 'int' }),
      argument(8, 4, 'dynamic_shared_pointer'),
      argument(16, 4, 'hidden_block_count_y'),
      argument(20, 2, 'hidden_group_size_x'),
      argument(22, 2, 'hidden_grid_dims'),
      argument(24, 4, 'hidden_dynamic_lds_size'),
    ],
  };
  const check = (settings: object) => prepare(settings, { kernarg_size: 28, group_segment_fixed_size: 20 }, metadata);

  test('arguments go to their offsets, and hidden ones are filled in', () => {
    const { words } = check({ grid: [2, 3], lanes: 40, args: [{ i32: -2 }, { lds: 100 }] });
    expect(words(7)).toEqual([0xffff_fffe, 0, 32, 0, 3, 0x2_0028, 112]);
  });

  test.each([
    [
      { args: [{ i32: 1 }] },
      'the launch gives 1, but k takes 2 arguments: a value of 4 bytes (int n), a pointer to LDS',
    ],
    [{ args: [{ f64: 1 }, { lds: 4 }] }, 'args[0]: it has 8 bytes, but the kernel takes a value of 4 bytes (int n)'],
    [{ args: [{ i32: 1 }, '&x'] }, 'give it memory with {"lds": BYTES}'],
    [{ args: ['x', { lds: 4 }] }, 'args[0]: expected "&x", not "x"'],
    [{ args: [{ i32: 1, u32: 1 }, { lds: 4 }] }, 'expected one type and its value'],
    [{ args: [{ bytes: '0x1' }, { lds: 4 }] }, 'args[0].bytes: expected two hex digits'],
    [{ lanes: 512 }, 'k takes at most 256'],
  ])('%j is refused', (settings, message) => {
    expect(() => check(settings)).toThrow(message);
  });

  test('a required block is the default, and no other is taken', () => {
    const required = { '.reqd_workgroup_size': [8, 4, 1] };
    expect(prepare({}, {}, required).plan.block).toEqual([8, 4, 1]);
    expect(() => prepare({ lanes: 32 }, {}, required)).toThrow('k requires [8, 4, 1]');
  });
});

describe('without metadata', () => {
  test('arguments are aligned naturally', () => {
    const args = [{ u8: 1 }, { u16: 2 }, { u8: 3 }, { f64: 2 }, { bytes: '04 00 00 00' }];
    const { words, warnings } = prepare({ args }, { kernarg_size: 24 });
    expect([words(5), warnings]).toEqual([[0x2_0001, 3, 0, 0x4000_0000, 4], []]);
  });

  test('hidden arguments follow where the descriptor has room for them', () => {
    expect(prepare({ grid: [5], args: [{ u32: 1 }] }, { kernarg_size: 264 }).words(3)).toEqual([1, 0, 5]);
  });

  test("a size that is not the descriptor's draws a warning, and no arguments at all an error", () => {
    expect(prepare({ args: ['&x'] }, { kernarg_size: 16 }).warnings).toEqual([expect.stringContaining('states 16')]);
    expect(() => prepare({ args: [] }, { kernarg_size: 8 })).toThrow('k takes 8 bytes of arguments');
  });
});
