/** Memory as a table and as an image. Only what is shown is read, so a buffer's size doesn't matter. */
import { viewOf } from '../../object/bytes';
import { UserError } from '../../support/errors';
import { bytesFrom } from '../execution/storage';
import { evaluate } from '../expression/evaluate';
import { formatLocation } from '../expression/format';
import { toInteger } from '../expression/operators';
import { type Expression, parseExpression } from '../expression/syntax';
import { isRegister, type Location, offsetBy, sizeOf, type TypedValue } from '../expression/value';
import { scopeGroups, variableGroups } from '../inspection/items';
import type { WaveScope } from '../inspection/wave-scope';
import { cellOf, type Element, elementNamed, parseValue, type Range, rangeOf, read, shareOf } from './elements';
import { formatOfType, guessFormat } from './formats';
import type { MemoryChoice, MemoryImage, MemoryLayout, MemoryShape, MemoryTable, MemoryType, ViewQuery } from './model';

interface Region {
  readonly location: Location;
  readonly bytes: number;
  readonly type: MemoryType;
}

const TABLE_WIDTH = 16;
/** Larger images are sampled. */
const LONGEST_SIDE = 512;
const WORDS_FOR_GUESS = 64;
const WHITE = 255;
/** Red, green, blue and alpha, from the highest byte down. */
const Color = { nan: 0xff00ffff, infinity: 0xff4000ff, black: 0x000000ff, greyStep: 0x01010100 };

/** The launch's buffers, LDS and scratch, and the pointers and arrays of the source. */
export function memoryChoices(scope: WaveScope): MemoryChoice[] {
  const own = scopeGroups(scope.debuggee).find(({ name }) => name === 'Buffers')?.items ?? [];
  const variables = variableGroups(scope)
    .flatMap(({ items }) => items)
    .filter(({ name, expression }) => !own.some((item) => item.name === name) && isMemory(expression, scope));
  return [...own, ...variables].map(({ name, text }) => ({ name, expression: text }));
}

export function memoryTable(query: ViewQuery<'memoryTable'>, scope: WaveScope): MemoryTable {
  const { location, element, layout } = arrange(query, scope, () => TABLE_WIDTH);
  const { width, length } = layout;
  const [firstRow, firstColumn] = [query.rows.first, query.columns.first];
  const rowCount = Math.min(query.rows.count, Math.ceil(length / width) - firstRow);
  const readings = Array.from({ length: rowCount }, (_, offset) => {
    const start = (firstRow + offset) * width + firstColumn;
    const count = Math.min(query.columns.count, width - firstColumn, length - start);
    if (count <= 0) return [];
    const bytes = scope.read(offsetBy(location, start * element.bytes), count * element.bytes);
    return Array.from({ length: count }, (_, index) => read(element, bytes, index));
  });
  const range = rangeOf(readings.flat().map(({ value }) => value));
  return { ...layout, firstRow, firstColumn, rows: readings.map((row) => row.map((cell) => cellOf(cell, range))) };
}

export function memoryImage(query: ViewQuery<'memoryImage'>, scope: WaveScope): MemoryImage {
  const squareSide = (length: number): number => 2 ** Math.ceil(Math.log2(Math.max(1, length)) / 2);
  const { location, element, layout } = arrange(query.isColor ? { ...query, type: 'hex' } : query, scope, squareSide);
  const { width, length } = layout;
  const height = Math.ceil(length / width);
  const step = { x: Math.ceil(width / LONGEST_SIDE), y: Math.ceil(height / LONGEST_SIDE) };
  const pixelsPerRow = Math.ceil(width / step.x);
  const pixelCount = pixelsPerRow * Math.ceil(height / step.y);
  const sampled = new Uint8Array(pixelCount * element.bytes);
  let filled = 0;
  for (let row = 0; row < height; row += step.y) {
    const count = Math.min(width, length - row * width);
    const bytes = scope.read(offsetBy(location, row * width * element.bytes), count * element.bytes);
    for (let start = 0; start < bytes.length; start += step.x * element.bytes) {
      for (let offset = 0; offset < element.bytes; offset++) sampled[filled++] = bytes[start + offset] ?? 0;
    }
  }
  const [samples, pixels] = [sampled.subarray(0, filled), Buffer.alloc(pixelCount * 4)];
  const range = query.isColor ? paintColors(pixels, samples) : paintValues(pixels, samples, element);
  return { ...layout, step, pixelsPerRow, pixels: pixels.toString('base64'), range };
}

/** The bytes that an edit of a cell stores. */
export function encodeMemoryEdit(
  edit: ViewQuery<'assignMemory'>,
  scope: WaveScope,
): { location: Location; bytes: Uint8Array } {
  const { location: start, element, layout } = arrange(edit, scope, () => TABLE_WIDTH);
  if (edit.index >= layout.length) throw new UserError(`index ${edit.index} is outside 0 to ${layout.length - 1}`);
  const location = offsetBy(start, edit.index * element.bytes);
  return { location, bytes: element.encode(parseValue(edit.text, scope), location) };
}

/** Alpha is left out, since kernels often leave it zero. */
function paintColors(pixels: Buffer, samples: Uint8Array): undefined {
  pixels.set(samples);
  for (let alpha = 3; alpha < samples.length; alpha += 4) pixels[alpha] = WHITE;
}

function paintValues(pixels: Buffer, samples: Uint8Array, element: Element): MemoryImage['range'] {
  const [view, canvas] = [viewOf(samples), viewOf(pixels)];
  const values = new Float64Array(samples.length / element.bytes).map((_, index) =>
    element.valueAt(view, index * element.bytes),
  );
  const range = rangeOf(values);
  values.forEach((value, index) => canvas.setUint32(index * 4, colorOf(value, range)));
  const textOf = (value: number): string => element.textAt(view, values.indexOf(value) * element.bytes);
  return range && [textOf(range.least), textOf(range.greatest)];
}

function colorOf(value: number, range: Range | undefined): number {
  if (Number.isNaN(value)) return Color.nan;
  if (!range || !Number.isFinite(value)) return Color.infinity;
  return Color.black + Math.round(shareOf(value, range) * WHITE) * Color.greyStep;
}

function arrange(
  shape: MemoryShape,
  scope: WaveScope,
  defaultWidth: (length: number) => number,
): { location: Location; element: Element; layout: MemoryLayout } {
  const { location, bytes, type: ownType } = regionOf(shape.expression, scope);
  const type = shape.type ?? ownType;
  const element = elementNamed(type, scope.debuggee.code.machine.target);
  const length = Math.floor(bytes / element.bytes);
  const width = Math.max(1, Math.min(length, shape.width ?? defaultWidth(length)));
  return { location, element, layout: { type, length, width, reference: formatLocation(location) } };
}

function isMemory(expression: Expression, scope: WaveScope): boolean {
  try {
    const value = evaluate(expression, scope);
    return value.kind === 'typed' && value.target !== undefined && !isRegister(value.target.location);
  } catch (error) {
    if (error instanceof UserError) return false;
    throw error;
  }
}

export function regionOf(expression: string, scope: WaveScope): Region {
  const value = evaluate(parseExpression(expression), scope);
  const restFrom = (location: Location): number => {
    // This throws with the reason if nothing is there.
    scope.read(location, 1);
    return bytesFrom(scope.debuggee.dispatch, location);
  };
  const untyped = (location: Location, bytes: number): Region => {
    return { location, bytes, type: guessType(scope.read(location, Math.min(bytes, WORDS_FOR_GUESS * 4))) };
  };
  if (value.kind === 'pointer') return { location: value.target, bytes: restFrom(value.target), type: value.type };
  if (value.kind === 'typed' && value.target) {
    const { location } = value.target;
    const isArray = value.extent?.location.address === location.address;
    const bytes = Math.min(restFrom(location), isArray ? value.size : Number.POSITIVE_INFINITY);
    const type = innermostType(value);
    return type ? { location, bytes, type } : untyped(location, bytes);
  }
  if (value.kind === 'array' && !isRegister(value.location)) {
    const { location, type } = value;
    const bytes = Math.min(value.length * sizeOf(type), restFrom(location));
    return value.role === 'word' ? untyped(location, bytes) : { location, bytes, type };
  }
  if (value.kind !== 'number') throw new UserError(`${expression} is neither an array in memory nor an address`);
  const isPlace = value.role === 'word' && value.type === 'u32';
  const location = (isPlace && value.location) || scope.locate('generic', toInteger(value));
  return untyped(location, restFrom(location));
}

/** Of a pointer's elements, or those of an array of any rank. */
function innermostType(value: TypedValue): MemoryType | undefined {
  const element = value.element(0);
  return element.numberType ?? (typeof element.parts === 'number' ? innermostType(element) : undefined);
}

function guessType(bytes: Uint8Array): MemoryType {
  const words = Array.from({ length: bytes.length >> 2 }, (_, index) => bytes.subarray(index * 4, index * 4 + 4));
  const format = guessFormat(words);
  return (['f32', 'i32', 'u32'] as const).find((type) => formatOfType(type) === format) ?? 'hex';
}
