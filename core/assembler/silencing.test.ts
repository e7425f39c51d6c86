import { expect, test } from 'vitest';
import { findingsIn } from '../../test-support/findings';

const [WRITE, SHIFT] = ['v_mov_b32 v1, 1', 'v_mov_b32_dpp v2, v1 row_shr:1'];
const HAZARD = `${WRITE}\n${SHIFT}`;

function count(text: string, silence: string[] = [], included = '') {
  return findingsIn(text, 'hazard', { target: 'gfx900', silence, readFile: () => included }).length;
}

test.each([
  ['at the end of the line', `${HAZARD} ; lanewise-ignore hazard/dpp`],
  ['on the line above', `${WRITE}\r\n  // lanewise-ignore: style, hazard/dpp -- it is meant\r\n${SHIFT}`],
  ['for a kind', `${HAZARD} /* lanewise-ignore hazard */`],
  ['for the file', `${HAZARD}\n${HAZARD}\n; lanewise-ignore-file hazard/*`],
  ["in a macro's body", `.macro m\n${HAZARD} ; lanewise-ignore hazard/dpp\n.endm\nm\nm`],
])('a comment %s silences', (_, text) => expect(count(text)).toBe(0));

test.each([
  ['for another code', `${HAZARD} ; lanewise-ignore hazard/dot`],
  ['for the start of a code', `${HAZARD} ; lanewise-ignore hazard/d`],
  ['that names the code only in its reason', `${HAZARD} ; lanewise-ignore style -- no hazard here`],
  ['on another line', `${HAZARD}\ns_nop 0 ; lanewise-ignore hazard/dpp`],
])("a comment %s doesn't", (_, text) => expect(count(text)).toBe(1));

test('a comment for a file covers what it includes, but not what includes it', () => {
  expect(count('; lanewise-ignore-file hazard\n.include "a.inc"', [], HAZARD)).toBe(0);
  expect(count(`.include "a.inc"\n${HAZARD}`, [], `; lanewise-ignore-file hazard\n${HAZARD}`)).toBe(1);
});

test('an option silences codes and kinds', () => {
  expect([['hazard/dpp'], ['hazard'], ['wait']].map((codes) => count(HAZARD, codes))).toEqual([0, 0, 1]);
});
