/** Single numbers as the views read and write them: the types of buffers, the small floats, and raw bits. */
import { type SmallFormat, smallFormat } from '../../isa/semantics/values/small-floats';
import type { Target } from '../../isa/target';
import { ELEMENT_TYPES, type ElementTypeName, formatElement } from '../../launch/data/element-types';
import { viewOf } from '../../object/bytes';
import { bytesToAssign } from '../expression/assign';
import { evaluate, type Scope } from '../expression/evaluate';
import { paddedHex } from '../expression/format';
import { toNumber } from '../expression/operators';
import { parseExpression } from '../expression/syntax';
import { type Location, numberOf, sizeOf, type Value } from '../expression/value';
import type { Cell, MemoryType } from './model';

export interface Element {
  readonly bytes: number;
  valueAt(view: DataView, offset: number): number;
  textAt(view: DataView, offset: number): string;
  encode(value: Value, location: Location): Uint8Array;
}

/** A cell before it is compared with its neighbours. */
export interface Reading {
  readonly text: string;
  readonly value: number;
}

export interface Range {
  readonly least: number;
  readonly greatest: number;
}

/** The views write these, though expressions have no names for them. */
const NON_FINITE = new Map([
  ['nan', Number.NaN],
  ['inf', Number.POSITIVE_INFINITY],
  ['-inf', Number.NEGATIVE_INFINITY],
]);

/** Enough to tell any two floats of eight bits apart. */
const SMALL_FLOAT_DIGITS = 4;
const HEAT_LEVELS = 100;

export function elementNamed(name: MemoryType, target: Target): Element {
  if (name === 'hex') return hexElement('u32');
  return name === 'fp8' || name === 'bf8' ? smallElement(smallFormat(name, target)) : plainElement(name);
}

/** With `isRaw`, a float that is assigned stores its bits. */
export function plainElement(type: ElementTypeName, isRaw = false): Element {
  return {
    bytes: sizeOf(type),
    valueAt: (view, offset) => Number(ELEMENT_TYPES[type].read(view, offset)),
    textAt: (view, offset) => formatElement(type, ELEMENT_TYPES[type].read(view, offset)),
    encode: (value, location) =>
      bytesToAssign({ ...numberOf(type, 0), location, role: isRaw ? 'register' : undefined }, value).bytes,
  };
}

export function hexElement(type: ElementTypeName): Element {
  const { read: readBits, bytes } = ELEMENT_TYPES[type];
  return { ...plainElement(type, true), textAt: (view, offset) => paddedHex(readBits(view, offset), bytes) };
}

export function read(element: Element, bytes: Uint8Array, index = 0): Reading {
  const [view, offset] = [viewOf(bytes), index * element.bytes];
  return { text: element.textAt(view, offset), value: element.valueAt(view, offset) };
}

export function readSmallFloat(code: number, format: SmallFormat): Reading {
  const value = smallFloatOf(code, format);
  const rounded = Number.isInteger(value) ? value : Number(value.toPrecision(SMALL_FLOAT_DIGITS));
  return { text: formatElement('f64', rounded), value };
}

/** What the user typed into a cell. */
export function parseValue(text: string, scope: Scope): Value {
  const special = NON_FINITE.get(text.trim().toLowerCase());
  return special === undefined ? evaluate(parseExpression(text), scope) : numberOf('f64', special);
}

/** Of the finite values, if there are any. */
export function rangeOf(values: Iterable<number>): Range | undefined {
  let [least, greatest] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
  for (const value of values) {
    if (!Number.isFinite(value)) continue;
    least = Math.min(least, value);
    greatest = Math.max(greatest, value);
  }
  return least <= greatest ? { least, greatest } : undefined;
}

/** From 0 to 1. Halving first keeps the widest range of f64 finite. */
export function shareOf(value: number, { least, greatest }: Range): number {
  return least === greatest ? 0 : Math.max(0, Math.min(1, (value / 2 - least / 2) / (greatest / 2 - least / 2)));
}

export function cellOf({ text, value }: Reading, range: Range | undefined): Cell {
  if (!range || !Number.isFinite(value)) return { text };
  return { text, heat: Math.round(shareOf(value, range) * HEAT_LEVELS) / HEAT_LEVELS };
}

function smallElement(format: SmallFormat): Element {
  return {
    bytes: 1,
    valueAt: (view, offset) => smallFloatOf(view.getUint8(offset), format),
    textAt: (view, offset) => readSmallFloat(view.getUint8(offset), format).text,
    encode: (value) => Uint8Array.of(nearestCode(Number(toNumber(value).value), format)),
  };
}

function smallFloatOf(code: number, { bits, fractionBits, bias, specials }: SmallFormat): number {
  const signBit = 2 ** (bits - 1);
  const sign = code >= signBit ? -1 : 1;
  const magnitude = code % signBit;
  const one = 2 ** fractionBits;
  const [exponent, fraction] = [magnitude >> fractionBits, magnitude % one];
  if (specials === 'negativeZeroIsNaN' && code === signBit) return Number.NaN;
  if (specials === 'allOnesIsNaN' && magnitude === signBit - 1) return Number.NaN;
  if (specials === 'ieee' && magnitude >= signBit - one) return fraction === 0 ? sign / 0 : Number.NaN;
  return sign * (exponent === 0 ? 2 * fraction : one + fraction) * 2 ** (exponent - bias - fractionBits);
}

/** Ties go to the even code, and what is too large becomes the largest finite number. */
function nearestCode(wanted: number, format: SmallFormat): number {
  const values = Array.from({ length: 2 ** format.bits }, (_, code) => smallFloatOf(code, format));
  const exact = values.findIndex((value) => Object.is(value, wanted));
  if (exact >= 0) return exact;
  const largest = rangeOf(values)?.greatest ?? 0;
  const clamped = Math.max(-largest, Math.min(largest, wanted));
  const distances = values.map((value) => Math.abs(value - clamped));
  const least = rangeOf(distances)?.least;
  const nearest = [...distances.keys()].filter((code) => distances[code] === least);
  return nearest.find((code) => code % 2 === 0) ?? nearest[0] ?? 0;
}
