import { VECTOR_REGISTER_COUNT } from '../../registers';
import type { Primitive } from '../primitive';
import { apply, Bool, type Formula, primitiveOf, Value } from './value';

/** An integer of 32 or 64 bits that wraps. Narrower integers are widened when read, as in C. */
export class Int extends Value {
  /** Decides what comparisons, right shifts and widening do. */
  declare readonly isSigned: boolean;

  constructor(primitive: Primitive, formula: Formula, isSigned = false) {
    super(primitive, formula);
    this.isSigned = isSigned;
  }

  derive(primitive: Primitive, formula: Formula): this {
    return new Int(primitive, formula, this.isSigned) as this;
  }

  constant(value: number | bigint): this {
    const { primitive } = this.width === 64 ? long(value) : int(Number(value));
    return this.derive(primitive, value);
  }

  get width(): 32 | 64 {
    return this.primitive.type === 'i64' ? 64 : 32;
  }

  get signed(): Int {
    return this.isSigned ? this : new Int(this.primitive, this.formula, true);
  }

  get unsigned(): Int {
    return this.isSigned ? new Int(this.primitive, this.formula, false) : this;
  }

  /** Bits 31:0. */
  get low(): Int {
    return this.width === 32 ? this : new Int(primitiveOf('low', 'i32', this), apply('[]', this, 31, 0));
  }

  /** Bits 63:32. */
  get high(): Int {
    return new Int(primitiveOf('high', 'i32', this), apply('[]', this, 63, 32), this.isSigned);
  }

  /** The registers that hold this value. */
  get words(): Int[] {
    return this.width === 32 ? [this] : [this.low, this.high];
  }

  /** Extended to 64 bits. */
  get wide(): Int {
    if (this.width === 64) return this;
    return new Int(pair(this, this.isSigned ? this.shr(31) : int(0)).primitive, this.formula, this.isSigned);
  }

  add(other: this | number): this {
    return other === 0 ? this : this.binary('add', '+', other);
  }

  sub(other: this | number): this {
    return this.binary('sub', '-', other);
  }

  mul(other: this | number): this {
    return this.binary('mul', '*', other);
  }

  /** The whole 64-bit product of two 32-bit integers. */
  mulWide(other: Int): Int {
    const product = primitiveOf(this.isSigned ? 'mulWideS' : 'mulWideU', 'i64', this, other);
    return new Int(product, apply('*', this, other), this.isSigned);
  }

  neg(): this {
    return this.constant(0).sub(this).shownAs(apply('-', this));
  }

  and(other: this | number): this {
    return this.binary('and', '&', other);
  }

  or(other: this | number): this {
    return this.binary('or', '|', other);
  }

  xor(other: this | number): this {
    return this.binary('xor', '^', other);
  }

  not(): this {
    return this.unary('not', '~');
  }

  /** The count wraps at the width. */
  shl(count: Int | number): this {
    return this.shift('shl', '<<', count);
  }

  /** The count wraps at the width. */
  shr(count: Int | number): this {
    return this.shift(this.isSigned ? 'shrS' : 'shrU', '>>', count);
  }

  eq(other: this | number): Bool {
    return this.compare('eq', '==', other);
  }

  ne(other: this | number): Bool {
    return this.compare('ne', '!=', other);
  }

  lt(other: this | number): Bool {
    return this.compare(this.isSigned ? 'ltS' : 'ltU', '<', other);
  }

  le(other: this | number): Bool {
    return this.compare(this.isSigned ? 'leS' : 'leU', '<=', other);
  }

  gt(other: this | number): Bool {
    return this.compareReversed(this.isSigned ? 'ltS' : 'ltU', '>', other);
  }

  ge(other: this | number): Bool {
    return this.compareReversed(this.isSigned ? 'leS' : 'leU', '>=', other);
  }

  min(other: this | number): this {
    if (this.width === 32) return this.binary(this.isSigned ? 'minS' : 'minU', 'min', other);
    return this.lt(other)
      .choose(this, other)
      .shownAs(apply('min', this, other));
  }

  max(other: this | number): this {
    if (this.width === 32) return this.binary(this.isSigned ? 'maxS' : 'maxU', 'max', other);
    return this.gt(other)
      .choose(this, other)
      .shownAs(apply('max', this, other));
  }

  /** `width` bits from bit `low` of a 32-bit value, zero-extended. */
  field(low: number, width: number): Int {
    const shifted = this.unsigned.shr(low);
    const field = low + width >= 32 ? shifted : shifted.and(2 ** width - 1);
    return field.shownAs(apply('[]', this, low + width - 1, low));
  }

  /** `width` bits from bit `low` of a 32-bit value, sign-extended. */
  signedField(low: number, width: number): Int {
    const field = this.signed.shl(32 - low - width).shr(32 - width);
    return field.shownAs(apply('signExtend', apply('[]', this, low + width - 1, low)));
  }

  /** A 32-bit value with `width` bits from bit `low` replaced. */
  withField(low: number, width: number, value: Int): Int {
    if (width === 32) return value;
    const kept = this.unsigned.and(~((2 ** width - 1) << low));
    return kept.or(value.field(0, width).shl(low)).shownAs(apply('replaceBits', this, low + width - 1, low, value));
  }

  /** The position wraps at the width. */
  bit(position: Int | number): Bool {
    const isSet = this.and(this.constant(1).shl(position)).ne(0);
    return isSet.shownAs(apply('[]', this, position));
  }

  /** Taking this as a mask with a bit for each lane: the bit of the lane at hand. */
  get ownBit(): Bool {
    return new Bool(primitiveOf('laneBit', 'bool', this), apply('[]', this, 'lane'));
  }

  /** A 32-bit value as another lane has it, active or not. The lane number wraps. */
  inLane(lane: Int): this {
    return this.derive(primitiveOf('fromLane', 'i32', this, lane), apply('fromLane', this, lane));
  }

  private shift(op: 'shl' | 'shrS' | 'shrU', symbol: string, count: Int | number): this {
    if (count === 0) return this;
    return this.combine(op, symbol, typeof count === 'number' ? int(count) : count);
  }
}

/** The number of the lane at hand. */
export const LANE = new Int({ op: 'laneId', type: 'i32', args: [] }, 'lane');

/** Most constants are the numbers of registers. */
const smallInts = new Map<number, Int>();

/** A 32-bit constant. */
export function int(value: number): Int {
  const known = smallInts.get(value);
  if (known !== undefined) return known;
  const made = new Int({ op: 'constant', type: 'i32', bits: BigInt(value >>> 0) }, value);
  if (value >= 0 && value < VECTOR_REGISTER_COUNT) smallInts.set(value, made);
  return made;
}

/** A 64-bit constant. */
export function long(value: number | bigint): Int {
  return new Int({ op: 'constant', type: 'i64', bits: BigInt.asUintN(64, BigInt(value)) }, value);
}

export function pair(low: Int, high: Int): Int {
  return new Int(primitiveOf('pair', 'i64', low, high), apply('{}', high, low));
}

/** 1 or 0. */
export function intOf(condition: Bool): Int {
  return condition.choose(int(1), 0).shownAs(condition.formula);
}

/** Puts the low `width` bits of each part side by side in one word, the first part lowest. */
export function pack(width: number, parts: readonly Int[]): Int {
  const word = parts.map((part, index) => part.field(0, width).shl(index * width)).reduce((a, b) => a.or(b));
  return word.shownAs(apply('{}', ...parts.toReversed()));
}
