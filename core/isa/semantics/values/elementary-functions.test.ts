import fc from 'fast-check';
import { expect, test } from 'vitest';
import { check, F32, resultsOf } from '../../../../test-support/lanes';

const withinTurn = (turns: number) => 2 * Math.PI * (turns - Math.round(turns));

test.each([
  ['exp', (x: number) => 2 ** x, -120, 120],
  ['log', Math.log2, 2 ** -120, 2 ** 120],
  ['log', Math.log2, 0.5, 2],
  ['sin', (turns: number) => Math.sin(withinTurn(turns)), -9, 9],
  ['cos', (turns: number) => Math.cos(withinTurn(turns)), -9, 9],
])("v_%s_f32 rounds as the host's function does", (name, oracle, min, max) => {
  const even = Array.from({ length: 500 }, (_, index) => Math.fround(min + ((max - min) * index) / 499.123));
  const inputs = [
    ...even.slice(1),
    ...fc.sample(fc.noBias(fc.float({ min, max, noNaN: true })), { seed: 1, numRuns: 500 }),
  ];
  const results = resultsOf(
    `v_${name}_f32 v6, v0`,
    inputs.map((input) => [F32.bits(input)]),
  );
  expect(results).toEqual(inputs.map((input) => F32.bits(oracle(input))));
});

test.each([
  ['exp', Infinity, Infinity],
  ['exp', 128, Infinity],
  ['exp', -Infinity, 0],
  ['exp', -126, 2 ** -126],
  ['log', -0, -Infinity],
  ['log', 1, 0],
  ['log', Infinity, Infinity],
  ['sin', -0, -0],
  ['sin', 0.5, 0],
  ['cos', 2 ** 40, 1],
])('v_%s_f32 of %f is %f', (name, input, expected) => {
  check(`v_${name}_f32 v6, v0`, [F32.bits(input)], F32.bits(expected));
});

test.each(['exp', 'log', 'sin', 'cos'])('v_%s_f32 quiets a NaN and keeps its payload', (name) => {
  check(`v_${name}_f32 v6, v0`, [0x7f80_0002], 0x7fc0_0002);
});
