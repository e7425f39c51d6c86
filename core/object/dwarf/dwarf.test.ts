import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compileKernel } from '../../../test-support/compile-kernel';
import { describeWithLlvm, llvm } from '../../../test-support/tools';
import { readCodeObject } from '../read';
import { Attribute, Tag } from './constants';
import { DwarfError } from './cursor';
import { locationsOf, rangesOf } from './lists';
import { locate } from './locate';
import { inMemory } from './pieces';
import { DebugInfo } from './scopes';
import { typeOf } from './types';

const SOURCE = readFileSync('test-fixtures/source-debugging/truth.c', 'utf8');

function compile(flags: string) {
  const path = compileKernel(SOURCE, 'gfx942', flags.split(' '));
  return { path, object: readCodeObject(readFileSync(path)) };
}

const hex = (text: string) => Number.parseInt(text, 16);

/** Each entry's offset, name, and the ranges of its code or of its locations, as llvm-dwarfdump prints them. */
function entriesByLlvm(path: string) {
  const [, ...blocks] = llvm('llvm-dwarfdump', ['--debug-info', path]).split(/^(?=0x\w+: +DW_TAG)/m);
  return blocks.slice(1).map((text) => {
    const span = /DW_AT_low_pc\s+\(0x(\w+)\)\s+DW_AT_high_pc\s+\(0x(\w+)\)/.exec(text);
    const ranges = span ? [span] : [...text.matchAll(/\[0x(\w+), 0x(\w+)\)/g)];
    const name = /DW_AT_name\s+\("(.*)"\)/.exec(text)?.[1];
    return { offset: hex(text.slice(2)), name, ranges: ranges.map(([, start, end]) => [hex(start), hex(end)]) };
  });
}

function readAll(info: DebugInfo) {
  const context = {
    lane: () => 0,
    addressInImage: BigInt,
    frameBase: () => [inMemory(5, 0n)],
    read: () => new Uint8Array(4),
  };
  for (const { address } of info.lines.spans) info.scopesAt(address).map(({ name, call }) => [name, call]);
  for (const entry of info.entriesWithTag([Tag.variable, Tag.formalParameter])) {
    const type = typeOf(entry);
    if (type.kind === 'record') type.members();
    for (const { expression } of locationsOf(entry, Attribute.location)) locate(expression, entry.unit, context);
  }
}

describeWithLlvm('the DWARF reader', () => {
  test.each(['-O0 -g', '-O2 -g', '-O2 -gdwarf-4', '-O2 -gdwarf-2', '-O2 -g -gdwarf64', '-O2 -g -c'])(
    'agrees with llvm-dwarfdump on %s',
    (flags) => {
      const { path, object } = compile(flags);
      const info = new DebugInfo(object);
      // A relocatable file's code is at 0 until it is placed.
      const base = flags.endsWith('-c') ? object.segments.find(({ executable }) => executable).address : 0;

      const table = llvm('llvm-dwarfdump', ['--debug-line', path]);
      const rows = [...table.matchAll(/^0x(\w+) +(\d+) +(\d+) .*$/gm)].filter(([row]) => !row.includes('end_sequence'));
      expect(rows.length).toBeGreaterThan(50);
      expect(info.lines.spans.map((span) => [span.address - base, span.line, span.column, span.isStatement])).toEqual(
        rows
          .map(([row, address, line, column]) => [hex(address), Number(line), Number(column), row.includes('is_stmt')])
          .sort((left, right) => left[0] - right[0]),
      );
      expect(new Set(info.lines.spans.map(({ file }) => file))).toEqual(new Set([path.replace('.hsaco', '.c')]));

      const entries = [...info.units[0].allEntries().values()].map((entry) => ({
        offset: entry.offset,
        name: entry.text(Attribute.name),
        ranges: [...rangesOf(entry), ...locationsOf(entry, Attribute.location)]
          .filter(({ end }) => Number.isFinite(end))
          .map(({ start, end }) => [start - base, end - base]),
      }));
      expect(entries).toEqual(entriesByLlvm(path));
    },
  );

  test.each(['-O2 -g', '-O2 -gdwarf-4'])('reads or refuses damaged sections of %s', (flags) => {
    const { object } = compile(flags);
    const names = [...object.otherSections.keys()].filter((name) => name.startsWith('.debug'));
    const change = fc.tuple(fc.constantFrom(...names), fc.nat(), fc.integer({ min: 0, max: 255 }), fc.nat(9));
    let refused = 0;
    const property = fc.property(fc.array(change, { minLength: 1, maxLength: 3 }), (changes) => {
      const otherSections = new Map(object.otherSections);
      for (const [name, position, byte, choice] of changes) {
        const bytes = Uint8Array.from(otherSections.get(name));
        const at = position % Math.max(1, bytes.length);
        otherSections.set(name, choice === 0 ? bytes.subarray(0, at) : bytes.fill(byte, at, at + 1));
      }
      try {
        readAll(new DebugInfo({ ...object, otherSections }));
      } catch (error) {
        if (!(error instanceof DwarfError)) throw error;
        refused++;
      }
    });
    fc.assert(property, { seed: 5, numRuns: 300 });
    expect(refused).toBeGreaterThan(0);
  });
});
