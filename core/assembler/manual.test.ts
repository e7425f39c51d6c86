/** Holds the tables of docs/assembly.md and docs/sp3.md to what the assembler does. */
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { assembleSource, messagesOf } from '../../test-support/assembler';
import { printInstruction } from '../isa/print';

import { assemble } from './assemble';
import { Limit } from './limits';

const ASSEMBLY = readFileSync('docs/assembly.md', 'utf8');
const SP3 = readFileSync('docs/sp3.md', 'utf8');

const section = (page: string, heading: string) => page.split(`\n## ${heading}\n`)[1].split('\n## ')[0];
const blocksIn = (text: string) => [...text.matchAll(/```\w*\n(.*?)\n```/gs)].map(([, block]) => block);
const printed = ({ instructions, machine }) =>
  instructions.map(({ instruction }) => printInstruction(instruction, machine));

describe('assembly.md', () => {
  test('lists only directives that are understood', () => {
    const names = section(ASSEMBLY, 'Directives').match(/(?<=`)\.[a-z_\d]+(?=[`[])/g);
    expect(names.length).toBeGreaterThan(80);
    expect(names.filter((name) => messagesOf(name).join().includes('is no directive'))).toEqual([]);
  });

  test('has the precedence right', () => {
    const [, expression, value] = /`([^`]+)` is (\d+)\./.exec(section(ASSEMBLY, 'Expressions'));
    expect(assembleSource(`x = ${expression}`).symbols.get('x').value).toBe(BigInt(value));
  });
});

describe('sp3.md', () => {
  const asSp3 = (text: string, target?: string) => assemble({ path: 'a.sp3', text }, { target });

  test('has a first example that clears four registers', () => {
    const assembly = asSp3(blocksIn(section(SP3, 'The model'))[0]);
    expect(assembly.diagnostics).toEqual([]);
    expect(printed(assembly).slice(1, 6)).toEqual([
      ...[8, 9, 10, 11].map((number) => `v_mov_b32_e32 v${number}, 0`),
      's_endpgm',
    ]);
  });

  const pairs = [...section(SP3, 'Instructions').matchAll(/^\| `([^`…]+)`†? \| `([^`]+)`/gm)].map((row) =>
    row.slice(1),
  );

  test.each(pairs)('%s is %s', (sp3, llvm) =>
    expect(printed(asSp3(sp3, 'gfx900'))).toEqual(printed(assembleSource(llvm))),
  );
});

test.each(Object.entries(Limit))('the limit on %s is stated', (name, limit) => {
  const figure = name === 'outputBytes' ? `${limit / 2 ** 20} MiB` : limit.toLocaleString('en-US');
  expect(name.startsWith('sp3') ? section(SP3, 'Errors and limits') : section(ASSEMBLY, 'Limits')).toContain(
    `| ${figure}`,
  );
});
