import { expect, test } from 'vitest';
import { formatTargetId, parseTargetId, TARGETS, targetWithElfFlags } from './targets';

function check(text: string) {
  const id = parseTargetId(text);
  return 'error' in id ? id.error : formatTargetId(id);
}

test('target ids are read as tools write them', () => {
  expect(check('GFX90A')).toBe('gfx90a');
  expect(check('amdgcn-amd-amdhsa--gfx90a:xnack-:sramecc+')).toBe('gfx90a:sramecc+:xnack-');
  expect(check('amdgcn-amd-amdhsa--gfx906+xnack+sram-ecc')).toBe('gfx906:sramecc+:xnack+');
  expect(check('amdgcn-amd-amdhsa-unknown-gfx10-1-generic:xnack+')).toBe('gfx10-1-generic:xnack+');
});

test('a wrong target id says what is wrong', () => {
  expect(check('gfx1201:xnack+')).toBe('gfx1201 has no xnack setting');
  expect(check('gfx90a:xnack')).toMatch(/^':xnack' is not a target setting/);
  expect(check('gfx803')).toMatch(/^unsupported target 'gfx803': the targets are gfx900, /);
  expect(check('gxf1201')).toBe("unsupported target 'gxf1201'; did you mean gfx1201?");
});

test('ELF flags name one target each', () => {
  for (const target of TARGETS) expect(targetWithElfFlags(0x500 | target.elfMachine)).toBe(target);
});
