import { expect, test } from 'vitest';
import { toCsv } from './csv';

test.each([
  ['-2.5e-7', '-2.5e-7'],
  ['1, -2', '"1, -2"'],
  ['say "x"', '"say ""x"""'],
  ['=1+2', "'=1+2"],
  ['-v3', "'-v3"],
  ['-inf', "'-inf"],
  [' @a', "' @a"],
])('%s is written as %s', (text, field) => {
  expect(toCsv([['v1', text]])).toBe(`v1,${field}\r\n`);
});
