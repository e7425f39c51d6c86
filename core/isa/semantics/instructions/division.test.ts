import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compileKernel } from '../../../../test-support/compile-kernel';
import { runProgram } from '../../../../test-support/run-assembly';
import { describeWithLlvm } from '../../../../test-support/tools';

const FORMATS = [
  { type: 'float', Floats: Float32Array, Bits: Uint32Array, fractionBits: 23n, exponents: 256 },
  { type: 'double', Floats: Float64Array, Bits: BigUint64Array, fractionBits: 52n, exponents: 2048 },
];
const COUNT = Number(process.env.LANEWISE_DIVISIONS ?? 16384);

/** Bit patterns that lean towards the ends of the range and of the fraction. */
function operands({ Floats, Bits, fractionBits, exponents }, seed: number) {
  const fields = fc.tuple(fc.nat(2 * exponents - 1), fc.bigInt(0n, (1n << fractionBits) - 1n));
  const bits = fc
    .sample(fields, { seed, numRuns: COUNT })
    .map(([top, fraction]) => (BigInt(top) << fractionBits) | fraction);
  return new Floats(Bits.from(bits, Bits === Uint32Array ? Number : BigInt).buffer);
}

describeWithLlvm('a compiled division', () => {
  test.each(FORMATS)('of $type values is correctly rounded, step by step and fused', (format) => {
    const source = `__attribute__((amdgpu_kernel)) void divide(${format.type} *a, ${format.type} *b) {
      unsigned item = __builtin_amdgcn_workgroup_id_x() * 256 + __builtin_amdgcn_workitem_id_x();
      a[item] /= b[item];
    }`;
    const program = compileKernel(source, 'gfx1201');
    const buffers = { a: operands(format, 1), b: operands(format, 2) };
    const [stepped, fused] = ['debug', 'fast'].map(
      (mode) => runProgram(program, { mode, grid: [COUNT / 256], block: [256], buffers, args: ['&a', '&b'] }).buffers.a,
    );
    const expected = buffers.a.map((a, item) => a / buffers.b[item]);
    const wrong = [...expected.keys()].filter((item) => !Object.is(stepped[item], expected[item]));
    expect(wrong.slice(0, 5).map((item) => `${buffers.a[item]} / ${buffers.b[item]} = ${stepped[item]}`)).toEqual([]);
    expect(Buffer.from(fused.buffer).equals(Buffer.from(stepped.buffer))).toBe(true);
  });
});
