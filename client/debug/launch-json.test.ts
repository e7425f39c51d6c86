import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { formatLaunchFile, withConfiguration } from './launch-json';

const draft = { name: 'saxpy', grid: [4], buffers: { x: { type: 'f32', count: 256 } } };

/** Checks that the draft comes first, and that every character of `text` is still there, in order. */
function check(text, othersBefore = []) {
  const result = withConfiguration(text, draft);
  const errors = [];
  expect(parse(result, errors, { allowTrailingComma: true }).configurations).toEqual([draft, ...othersBefore]);
  expect(errors).toEqual([]);
  let kept = 0;
  for (const character of result) if (character === text[kept]) kept++;
  expect(kept).toBe(text.length);
}

test('a new launch.json reads as one would write it', () => {
  expect(withConfiguration('', draft)).toBe(`{
  "version": "0.2.0",
  "configurations": [
    {
      "name": "saxpy",
      "grid": [4],
      "buffers": { "x": { "type": "f32", "count": 256 } }
    }
  ]
}
`);
});

test('comments, other configurations and trailing commas stay', () => {
  check('{\r\n\t// mine\r\n\t"configurations": [ // first\r\n\t\t{"name":"a"}, /* b */\r\n\t],\r\n}', [{ name: 'a' }]);
  check('{"configurations":[{"name":"a"}]}', [{ name: 'a' }]);
  check('{ "configurations": [\n // none yet\n] }');
});

test('a missing list is added', () => {
  check('{\n  "version": "0.2.0" // mine\n}');
});

test("the file's indentation is followed", () => {
  expect(withConfiguration('{\n\t"configurations": []\n}', draft)).toContain('\n\t\t\t"grid": [4],\n');
});

test('a name that is taken gets a number', () => {
  const thrice = [1, 2, 3].reduce((text) => withConfiguration(text, draft), '');
  expect(parse(thrice).configurations.map(({ name }) => name)).toEqual(['saxpy (3)', 'saxpy (2)', 'saxpy']);
});

test.each([
  ['{\n"configurations": [\n{ "name" "a" }]}', 'launch.json:3 is not valid JSON'],
  ['[]', 'does not hold a JSON object'],
  ['{ "configurations": {} }', 'is not a list'],
])('%j is refused rather than overwritten', (text, message) => {
  expect(() => withConfiguration(text, draft)).toThrow(message);
});

test('a formatted launch reads back the same', () => {
  const launches = fc.dictionary(fc.string(), fc.jsonValue());
  fc.assert(
    fc.property(launches, (launch) => {
      expect(JSON.stringify(JSON.parse(formatLaunchFile(launch)))).toBe(JSON.stringify(launch));
    }),
    { seed: 1 },
  );
});
