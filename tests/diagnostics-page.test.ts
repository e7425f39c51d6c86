/** Runs the examples of docs/diagnostics.md: the wrong one draws its code, and the mended one doesn't. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { RULES } from '../core/analysis/hazards/rules';
import { findingsIn, withFixOf } from '../test-support/findings';
import { kernelSource } from '../test-support/kernel-source';

const PAGE = readFileSync('docs/diagnostics.md', 'utf8');

const linesOf = (cell: string) => cell.replaceAll('`', '').replaceAll('<br>', '\n');

function rows(kind: string) {
  return PAGE.split('\n')
    .filter((line) => line.startsWith(`| \`${kind}/`))
    .map((line) => line.slice(2, -2).split(' | ').map(linesOf));
}

const hazards = rows('hazard').filter(([, target = '']) => /^gfx\w{3,4}( wave64)?$/.test(target) && target !== 'gfx12');
const syntax = rows('syntax');
const diffs = [...PAGE.matchAll(/```diff\n {2}; (\S+) on (\S+)\n(.*?)\n```/gs)].map((match) => match.slice(1));

test.each(hazards)('%s on %s', (code, machine, first, second, remedy) => {
  const [target, wave64] = machine.split(' ');
  const check = (text: string) => findingsIn(text, 'hazard', { target, waveSize: wave64 ? 64 : undefined });
  const [wrong, right] = [`${first}\n${second}`, `${first}\n${remedy}\n${second}`];
  const found = check(wrong);
  expect(found.map((diagnostic) => [diagnostic.code, withFixOf(diagnostic, wrong)])).toEqual([[code, right]]);
  expect(check(right)).toEqual([]);
});

test.each(syntax)('%s', (code, _, machine, wrong, right) => {
  const [target, isSp3] = machine.split(' ');
  const readFile = (path: string) => (path === 'common.inc' ? '' : undefined);
  const codesOf = (text: string) => {
    const source = isSp3 ? `${text}\nshader main\ns_endpgm\nend` : text;
    return findingsIn(source, 'syntax', { fallbackTarget: target, readFile }).map((diagnostic) => diagnostic.code);
  };
  expect(codesOf(wrong)).toContain(code);
  expect(codesOf(right)).toEqual([]);
});

const sideOf = (diff: string, side: '-' | '+') =>
  diff.split('\n').flatMap((line) => ([' ', side].includes(line[0]) ? [line.slice(2)] : []));

test('syntax/metadata-indentation', () => {
  const [diff] = / {2}\.amdgpu_metadata\n.*?end_amdgpu_metadata/s.exec(PAGE)!;
  const [wrong, right] = [sideOf(diff, '-').join('\n'), sideOf(diff, '+').join('\n')];
  const found = findingsIn(wrong, 'syntax/metadata-indentation', { fallbackTarget: 'gfx900' });
  expect(found.map((diagnostic) => withFixOf(diagnostic, wrong))).toEqual([right]);
});

test('style/print', () => {
  const [, line, ...shown] = /the SP3 line `(.*?)` shows `(.*?)` and `(.*?)`/.exec(PAGE)!;
  const found = findingsIn(`${line}\nshader main\ns_endpgm\nend`, 'style/print', { fallbackTarget: 'gfx900' });
  expect(found.map(({ message }) => message.split(/\s+/))).toEqual([shown]);
});

/** Sorts one side of a diff into a kernel's code, descriptor and metadata. */
function kernelOf(diff: string, side: '-' | '+', target: string) {
  const lines = sideOf(diff, side);
  const pairs = (pattern: RegExp) =>
    lines.flatMap((line) => [...line.matchAll(pattern)].map(([, name, value]) => [name, Number(value)]));
  const [fields, metadata] = [pairs(/^\.amdhsa_(\w+) (\d+)/g), pairs(/^(\.\w+): (\d+)/g)];
  const body = lines.filter((line) => !/^\.(amdhsa_|\w+:)/.test(line)).join('\n');
  const text = kernelSource(
    body,
    target,
    Object.fromEntries(fields),
    metadata.length > 0 ? Object.fromEntries(metadata) : undefined,
  );
  const labelled = /^k:/m.test(body) ? text.replace('k: ', '') : text;
  return diff.includes('s_endpgm') ? labelled.replace('\ns_endpgm\n.rodata', '\n.rodata') : labelled;
}

test.each(diffs)('%s on %s', (code, target, diff) => {
  const [wrong, right] = [kernelOf(diff, '-', target), kernelOf(diff, '+', target)];
  const found = findingsIn(wrong, code);
  expect(found).toHaveLength(1);
  if (found[0].fix !== undefined) expect(withFixOf(found[0], wrong)).toBe(right);
  expect(findingsIn(right, code)).toEqual([]);
});

test('every code is on the page', () => {
  const sources = readdirSync('core', { recursive: true, encoding: 'utf8' }).filter((name) =>
    /(?<!\.test)\.ts$/.test(name),
  );
  const written = sources.flatMap((name) => {
    const text = readFileSync(join('core', name), 'utf8');
    const whole = text.match(/(?<=')(syntax|descriptor|uninitialized|style)\/[a-z-]+(?=')/g) ?? [];
    const refusals = text.match(/(?<=\brefuse\(\s*[^']{1,60}?,\s*')[a-z-]+(?=',)/g) ?? [];
    return [...whole, ...refusals.map((detail) => `syntax/${detail}`)];
  });
  // A follow-up stands for a fault that is reported elsewhere, and is never shown.
  const missing = written.filter((code) => !PAGE.includes(`\`${code}\``) && code !== 'syntax/follow-up');
  expect([...new Set(missing)]).toEqual([]);
  const ruleCodes = Object.values(RULES).flatMap((rules) => rules.map(({ name }) => `hazard/${name}`));
  expect(new Set(hazards.map(([code]) => code))).toEqual(new Set(ruleCodes));
});
