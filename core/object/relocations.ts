/** AMDGPU's relocation types, and how each puts an address into bytes. */
import { UserError } from '../support/errors';
import { writeInteger } from './bytes';

export const RelocationType = {
  none: 0,
  abs32Low: 1,
  abs32High: 2,
  abs64: 3,
  rel32: 4,
  rel64: 5,
  abs32: 6,
  gotRel: 7,
  gotRel32Low: 8,
  gotRel32High: 9,
  rel32Low: 10,
  rel32High: 11,
  relative64: 13,
  rel16: 14,
} as const;

export interface RelocationRule {
  readonly size: number;
  /** The value is a distance from the place where it is written. */
  readonly relative: boolean;
  /** It leads to a table entry that holds the symbol's address. */
  readonly viaTable: boolean;
  readonly encode: (value: bigint) => bigint;
}

const whole = (value: bigint): bigint => value;
const highHalf = (value: bigint): bigint => value >> 32n;
const branchDistance = (value: bigint): bigint => (value - 4n) / 4n;

const RULES: Readonly<Partial<Record<number, RelocationRule>>> = {
  [RelocationType.abs32Low]: { size: 4, relative: false, viaTable: false, encode: whole },
  [RelocationType.abs32High]: { size: 4, relative: false, viaTable: false, encode: highHalf },
  [RelocationType.abs64]: { size: 8, relative: false, viaTable: false, encode: whole },
  [RelocationType.rel32]: { size: 4, relative: true, viaTable: false, encode: whole },
  [RelocationType.rel64]: { size: 8, relative: true, viaTable: false, encode: whole },
  [RelocationType.abs32]: { size: 4, relative: false, viaTable: false, encode: whole },
  [RelocationType.gotRel]: { size: 4, relative: true, viaTable: true, encode: whole },
  [RelocationType.gotRel32Low]: { size: 4, relative: true, viaTable: true, encode: whole },
  [RelocationType.gotRel32High]: { size: 4, relative: true, viaTable: true, encode: highHalf },
  [RelocationType.rel32Low]: { size: 4, relative: true, viaTable: false, encode: whole },
  [RelocationType.rel32High]: { size: 4, relative: true, viaTable: false, encode: highHalf },
  [RelocationType.rel16]: { size: 2, relative: true, viaTable: false, encode: branchDistance },
};

export function relocationRule(type: number): RelocationRule {
  const rule = RULES[type];
  if (rule === undefined) throw new UserError(`the code object has a relocation of the unknown type ${type}`);
  return rule;
}

/** Writes `target` at `bytes[offset]`, whose own address is `place`. */
export function applyRelocation(bytes: Uint8Array, offset: number, type: number, target: bigint, place: bigint): void {
  const { size, relative, encode } = relocationRule(type);
  if (offset < 0 || offset + size > bytes.length) {
    throw new UserError('the code object is damaged: a relocation lies outside its section');
  }
  writeInteger(bytes, offset, size, encode(relative ? target - place : target));
}
