/** The types that buffers and arguments can have. All are little-endian. */
import { getFloat16, setFloat16 } from '@petamoriken/float16';
import type { ELEMENT_TYPE_NAMES } from './element-type-names';

export type ElementTypeName = (typeof ELEMENT_TYPE_NAMES)[number];

export interface ElementType {
  readonly bytes: number;
  /** The bits of a float's significand, the hidden one included. Integers have none. */
  readonly precision?: number;
  /** 64-bit integers are read as `bigint`. */
  readonly read: (view: DataView, offset: number) => number | bigint;
  /** Integers wrap, and floats round to nearest. */
  readonly write: (view: DataView, offset: number, value: number | bigint) => void;
}

const write8: ElementType['write'] = (view, offset, value) => view.setUint8(offset, Number(value));
const write16: ElementType['write'] = (view, offset, value) => view.setUint16(offset, Number(value), true);
const write32: ElementType['write'] = (view, offset, value) => view.setUint32(offset, Number(value), true);
const write64: ElementType['write'] = (view, offset, value) => view.setBigUint64(offset, BigInt(value), true);

export const ELEMENT_TYPES: Readonly<Record<ElementTypeName, ElementType>> = {
  i8: { bytes: 1, read: (view, offset) => view.getInt8(offset), write: write8 },
  i16: { bytes: 2, read: (view, offset) => view.getInt16(offset, true), write: write16 },
  i32: { bytes: 4, read: (view, offset) => view.getInt32(offset, true), write: write32 },
  i64: { bytes: 8, read: (view, offset) => view.getBigInt64(offset, true), write: write64 },
  u8: { bytes: 1, read: (view, offset) => view.getUint8(offset), write: write8 },
  u16: { bytes: 2, read: (view, offset) => view.getUint16(offset, true), write: write16 },
  u32: { bytes: 4, read: (view, offset) => view.getUint32(offset, true), write: write32 },
  u64: { bytes: 8, read: (view, offset) => view.getBigUint64(offset, true), write: write64 },
  f16: {
    bytes: 2,
    precision: 11,
    read: (view, offset) => getFloat16(view, offset, true),
    write: (view, offset, value) => setFloat16(view, offset, Number(value), true),
  },
  bf16: {
    bytes: 2,
    precision: 8,
    read: (view, offset) => fromBfloat16(view.getUint16(offset, true)),
    write: (view, offset, value) => view.setUint16(offset, toBfloat16(Number(value)), true),
  },
  f32: {
    bytes: 4,
    precision: 24,
    read: (view, offset) => view.getFloat32(offset, true),
    write: (view, offset, value) => view.setFloat32(offset, Number(value), true),
  },
  f64: {
    bytes: 8,
    precision: 53,
    read: (view, offset) => view.getFloat64(offset, true),
    write: (view, offset, value) => view.setFloat64(offset, Number(value), true),
  },
};

const work = new DataView(new ArrayBuffer(8));

/** An integer in decimal, or a float with the fewest digits that tell it from its neighbours. */
export function formatElement(typeName: ElementTypeName, value: number | bigint): string {
  const type = ELEMENT_TYPES[typeName];
  if (typeof value === 'bigint' || type.precision === undefined) return String(value);
  if (Number.isNaN(value)) return 'nan';
  if (!Number.isFinite(value)) return value > 0 ? 'inf' : '-inf';
  if (Object.is(value, -0)) return '-0';
  // Rounding a whole number to fewer digits would make it no shorter.
  if (Number.isInteger(value) && Math.abs(value) < 1e9) return String(value);
  const mostDigits = 17;
  for (let digits = 1; digits < mostDigits; digits++) {
    const rounded = Number(value.toPrecision(digits));
    type.write(work, 0, rounded);
    if (type.read(work, 0) === value) return String(rounded);
  }
  return String(value);
}

function fromBfloat16(bits: number): number {
  work.setUint32(0, bits << 16);
  return work.getFloat32(0);
}

function toBfloat16(value: number): number {
  if (Number.isNaN(value)) return 0x7fc0;
  work.setFloat32(0, value);
  const bits = work.getUint32(0);
  // If rounding to f32 has moved the value onto a tie, the direction in which it moved breaks the tie.
  const lost = Math.abs(value) - Math.abs(Math.fround(value));
  const tieGoesUp = lost === 0 ? (bits >>> 16) & 1 : Number(lost > 0);
  return (bits + 0x7fff + tieGoesUp) >>> 16;
}
