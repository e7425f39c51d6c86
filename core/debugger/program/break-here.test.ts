import { expect, test } from 'vitest';
import { linesWithBreakHere } from './break-here';

test.each([
  ['s_nop 0\ns_nop 1 ; Break here', [1]],
  ['// break here\r\ns_nop 0\r\n# BREAK HERE.', [0, 2]],
  ['s_nop 0\n/* The sum is ready.\n   Break here. */\n; Break here', [1, 3]],
  ["; don't break here", []],
  ['.ascii "; Break here"', []],
  ['; Break hereafter', []],
])('%j asks for stops on lines %j', (text, lines) => {
  expect(linesWithBreakHere(text)).toEqual(lines);
});
