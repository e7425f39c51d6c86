import { toJsonSchema } from '@valibot/to-json-schema';
import { expect, test } from 'vitest';
import { launchSchema, parseLaunch } from './schema';

function check(keys: object, message: string) {
  expect(() => parseLaunch({ program: 'k.s', ...keys })).toThrow(message);
}

test('a full launch passes unchanged', () => {
  const launch = {
    program: 'saxpy.s',
    grid: [4],
    block: [8, 8],
    buffers: { x: { type: 'f32', count: 256, fill: 'iota' }, table: { type: 'u32', values: ['&x', 1024] } },
    args: ['&x', { f32: 2 }, { u64: '0xffffffffffffffff' }, { bytes: '00ff' }],
    registers: { 's[0:1]': '&table', s2: 64, v1: { f32: 1 } },
    timeout: 0.5,
  };
  expect(parseLaunch(launch)).toEqual(launch);
});

test("VS Code's own keys are dropped", () => {
  const editorKeys = { type: 'lanewise', request: 'launch', name: 'n', noDebug: true, linux: {}, __sessionId: '1' };
  expect(parseLaunch({ program: 'k.s', ...editorKeys })).toEqual({ program: 'k.s' });
});

test('an unknown key is named with its path and a suggestion', () => {
  check({ gird: [2] }, 'gird: unknown key; did you mean grid?');
  check({ buffers: { x: { type: 'u8', cuont: 1 } } }, 'buffers.x.cuont: unknown key; did you mean count?');
  check({ args: ['&x', { float: 1 }] }, 'args[1].float: unknown key; the keys here are i8, i16');
});

test('a wrong value is shown with what was expected', () => {
  check({ grid: 4 }, 'grid: expected a list of one to three sizes, such as [64] or [16, 16], not 4');
  check({ block: [64, 0] }, 'block[1]: expected a whole number of at least 1, not 0');
  check({ args: [5] }, 'args[0]: expected "&buffer" or a value with its type, such as {"u32": 256}, not 5');
  check({ buffers: { x: { type: 'float' } } }, 'buffers.x.type: expected one of i8,');
  check({ buffers: { 'a-b': {} } }, 'buffers.a-b: is no name for a buffer');
  check({ program: undefined }, 'program: expected a string, not nothing');
  expect(() => parseLaunch({})).toThrow('program: is missing');
  expect(() => parseLaunch([])).toThrow('a launch is an object');
});

test('every key has a description in the JSON schema', () => {
  const properties = Object.values(toJsonSchema(launchSchema).properties!);
  expect(properties.length).toBe(Object.keys(launchSchema.entries).length);
  for (const property of properties) expect(property).toHaveProperty('description');
});
