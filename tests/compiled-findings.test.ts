/** clang is the oracle: its output draws no warning, and it pads no more than the rules ask for. */
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { MAIN_TARGETS } from '../core/isa/targets';
import { compileKernel } from '../test-support/compile-kernel';
import { findingsIn } from '../test-support/findings';
import { describeWithLlvm } from '../test-support/tools';
import { randomKernel } from './differential/random-kernel';

const HAZARDS = readFileSync('test-fixtures/hazards.c', 'utf8');
const PADDING = /^\t(?:s_nop (\d+)|v_nop)$/gm;

function compile(source: string, target: string, level: string) {
  return readFileSync(compileKernel(source, target, ['-S', '-w', '-Itests/differential', level]), 'utf8');
}

function warningsIn(text: string) {
  return findingsIn(text, '')
    .filter(({ severity }) => severity === 'warning')
    .map(({ range, message }) => `${range.line + 1}: ${message}`);
}

describeWithLlvm("clang's output", () => {
  test.each(MAIN_TARGETS.map(({ name }, index) => [name, `-O${index % 4}`, index] as const))(
    'for %s at %s draws no warning',
    (target, level, seed) => expect(warningsIn(compile(randomKernel(seed).source, target, level))).toEqual([]),
  );

  // With XNACK off, no s_nop is there only to break a memory clause.
  const targets = ['gfx900', 'gfx908', 'gfx90a', 'gfx942', 'gfx950'].map((name) => `${name}:xnack-`);
  test.each([...targets, 'gfx1201'])('for %s has a hazard wherever one wait state is taken out', (target) => {
    const text = compile(HAZARDS, target, '-O2');
    expect(findingsIn(text, 'hazard')).toEqual([]);
    const pads = [...text.matchAll(PADDING)];
    expect(pads.length).toBeGreaterThan(0);

    const unnoticed = pads.flatMap(({ 0: pad, 1: count = 0, index }) => {
      const shorter = Number(count) > 0 ? `s_nop ${Number(count) - 1}` : '';
      const [before, after] = [text.slice(0, index), text.slice(index + pad.length)];
      const isNoticed = findingsIn(before + shorter + after, 'hazard').length > 0;
      return isNoticed ? [] : [[...before.split('\n').slice(-4), pad, after.split('\n')[1]].join('\n')];
    });
    expect(unnoticed).toEqual([]);
  });
});
