import { expect, test } from 'vitest';
import { compileKernel } from '../../test-support/compile-kernel';
import { describeWithLlvm } from '../../test-support/tools';
import { draftLaunch } from './draft';
import { chooseKernel } from './entry-points';
import { parameterTypesOf } from './parameter-types';
import { loadProgram } from './program';
import { runLaunch } from './run';
import { parseLaunch } from './schema';

test.each([
  ['_Z5saxpyifPKfPf', ['i32', 'f32', 'f32', 'f32']],
  ['_Z3addPKdS0_Pdm', ['f64', 'f64', 'f64', 'u64']],
  ['_ZN2ns4drawEPK4StarPjS3_', ['other', 'u32', 'u32']],
  ['_Z4axpyIfEvPT_', [undefined]],
  ['plain', [undefined]],
])('the parameters of %s are %j', (symbol, types) => {
  expect(
    parameterTypesOf(
      symbol,
      types.map(() => ({})),
    ),
  ).toEqual(types);
});

describeWithLlvm('a drafted launch', () => {
  const SOURCE = `
    #define KERNEL __attribute__((amdgpu_kernel)) void
    #define FIRST_ITEM (__builtin_amdgcn_workgroup_id_x() * __builtin_amdgcn_workgroup_size_x())
    #define ITEM (int)(FIRST_ITEM + __builtin_amdgcn_workitem_id_x())
    KERNEL saxpy(int n, float a, const float *x, float *y) { if (ITEM < n) y[ITEM] += a * x[ITEM]; }
    namespace maths {
      KERNEL product(const double *a, const double *b, double *c, int n) {
        for (int k = 0; k < n; k++) c[ITEM] += a[ITEM * n + k] * b[k * n];
      }
    }
    extern "C" KERNEL gather(const int *index, const int *in, int *out) { out[ITEM] = in[index[ITEM]] + 1; }
    KERNEL clear(int *out) { *out = 0; }
    KERNEL clear(float *out) { *out = 0; }`;
  const compile = () => ({ program: compileKernel(SOURCE, 'gfx1201', ['-O2', '-x', 'c++']), threads: 1 });

  test.each([
    ['saxpy', 'arg3: f32[131072] = 0, 3, 6, 9, 12, 15, 18, 21, ...'],
    ['product', 'arg2: f64[131072] = 1423278080, '],
    ['gather', 'arg2: u32[131072] = 1, 2, 3, '],
  ])('runs %s', async (kernel, line) => {
    const launch = { ...compile(), kernel };
    const [output, messages] = [[], []];
    await runLaunch(launch, loadProgram(launch), {
      output: (text) => output.push(text),
      message: (text) => messages.push(text),
    });
    expect(output.join()).toContain(line);
    expect(messages).toEqual([expect.stringContaining('these are made up')]);
  });

  test('is a valid launch that keeps what was given', () => {
    const launch = { ...compile(), kernel: '_Z5saxpyifPKfPf', grid: [2] };
    const draft = parseLaunch(JSON.parse(JSON.stringify(draftLaunch(launch, loadProgram(launch)))));
    expect(draft).toMatchObject({
      kernel: 'saxpy',
      grid: [2],
      block: [64],
      args: [{ i32: 128 }, { f32: 2 }, '&arg2', '&arg3'],
    });
  });

  test('needs a kernel that is named without doubt', () => {
    const program = loadProgram(compile());
    expect(() => chooseKernel(program)).toThrow(
      'has 5 kernels, so name one with "kernel": saxpy, product, gather, _Z5clearPi',
    );
    expect(() => chooseKernel(program, 'clear')).toThrow('give the symbol: _Z5clearPi, _Z5clearPf');
    expect(() => chooseKernel(program, 'saxpi')).toThrow('none named saxpi; did you mean saxpy?');
  });
});
