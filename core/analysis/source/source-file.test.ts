import fc from 'fast-check';
import { expect, test } from 'vitest';
import { declarationsIn } from './names';
import { SourceFile } from './source-file';

function kindsOf(line: string, dialect: 'gas' | 'sp3') {
  const tokens = new SourceFile('main', line, dialect).tokens(0).filter(({ kind }) => kind !== 'punctuation');
  return tokens.map(({ kind, text }) => `${kind} ${text}`).join(', ');
}

test('a name is a label, a head or a modifier by its place', () => {
  expect(kindsOf('top: load v[a:b] /* no */ offset:\\n ; no', 'gas')).toBe(
    'label top, head load, name v, name a, name b, modifier offset, parameter n',
  );
  expect(kindsOf('size = 1.5e-3', 'gas')).toBe('name size, number 1.5e-3');
});

test("a semicolon in the header of SP3's for starts no comment", () => {
  expect(kindsOf('for i = 0; i < n; i++ // no', 'sp3')).toBe('head for, name i, number 0, name i, name n, name i');
});

test('each SP3 block has the names that it declares itself', () => {
  const text = `function fill(base, count)
      var next = base
      for var i = 0; i < count; i++
        if i == 0
          var first
        else
          label skip
        end
      end
    done:
    end`;
  const file = new SourceFile('main.sp3', text.replaceAll('\n', '\r\n'), 'sp3');
  const scopes = file.regions.map(
    (region) =>
      `${region.keyword} ${region.firstLine}-${region.lastLine}: ${[...declarationsIn(file, region).keys()].join(' ')}`,
  );
  expect(scopes).toEqual(['function 0-10: base count next done', 'for 2-8: i', 'if 3-5: first', 'else 5-7: skip']);
});

test('block comments become blanks, unless they stand in a string or another comment', () => {
  const file = new SourceFile('main', 'a /* b */ c /* d\n/ e\n*/ f "/*" ; /*\ng', 'gas');
  expect(file.code).toEqual(['a         c     ', '   ', '   f "/*" ; /*', 'g']);
});

test('the lines of a later version are those of its text', () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'b', '\n', '\r\n', '\r'), maxLength: 8 });
  const property = fc.property(text, text, text, text, (before, old, replacement, after) => {
    const earlier = new SourceFile('main', before + old + after, 'gas');
    expect(earlier.lines.length).toBeGreaterThan(0);
    const later = before + replacement + after;
    expect(earlier.withText(later).lines).toEqual(later.split(/\r\n|\r|\n/));
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
