import type { HostFunction, Primitive } from '../primitive';
import { directedFma } from './directed-rounding';
import { DOUBLE, doubleBits, type FloatFormat, Rounding, SINGLE, singleBits, smallestNormal } from './float-format';
import { Int, int, intOf, pair } from './int';
import { type FloatRules, IEEE_RULES } from './mode';
import { apply, type Bool, type Formula, primitiveOf, Value } from './value';

/**
 * A float whose arithmetic rounds as its `rules` say. A 16-bit float is carried in an f32 and gets
 * its last rounding when it is stored; the f32 is wide enough for that to equal a single rounding.
 */
export class Float extends Value {
  declare readonly format: FloatFormat;
  declare readonly rules: FloatRules;

  constructor(primitive: Primitive, formula: Formula, format: FloatFormat, rules: FloatRules) {
    super(primitive, formula);
    this.format = format;
    this.rules = rules;
  }

  derive(primitive: Primitive, formula: Formula): this {
    return new Float(primitive, formula, this.format, this.rules) as this;
  }

  constant(value: number): this {
    return this.derive(floatConstant(value, this.carrier), String(value));
  }

  get carrier(): FloatFormat {
    return this.format.bits === 64 ? DOUBLE : SINGLE;
  }

  /** The bits of the carrier. */
  get bits(): Int {
    return new Int(primitiveOf('bitcast', this.carrier === DOUBLE ? 'i64' : 'i32', this), this.formula);
  }

  /** The 32 bits of the carrier that hold the sign and the exponent. */
  get topWord(): Int {
    return this.carrier === DOUBLE ? this.bits.high : this.bits;
  }

  /** Where the exponent starts in `topWord`. */
  get exponentShift(): number {
    return this.carrier.fractionBits % 32;
  }

  /** The carrier's exponent field. */
  get biasedExponent(): Int {
    return this.topWord.field(this.exponentShift, 31 - this.exponentShift).signed;
  }

  /** The NaN that invalid operations give. */
  get defaultNaN(): this {
    return this.constant(-Infinity).quieted.shownAs('NaN');
  }

  /** For a NaN, its quiet form. */
  get quieted(): this {
    return this.withTopWord(this.topWord.or(1 << (this.exponentShift - 1)));
  }

  /** With a denormal replaced by the zero of its sign. */
  get flushed(): this {
    const isTiny = this.abs().lt(smallestNormal(this.format));
    const signBit = this.bits.constant(1).shl(this.carrier.bits - 1);
    return isTiny.choose(this.withBits(this.bits.and(signBit)), this).shownAs(this.formula);
  }

  withBits(bits: Int): this {
    return this.derive(primitiveOf('bitcast', this.primitive.type, bits), this.formula);
  }

  withTopWord(word: Int): this {
    return this.withBits(this.carrier === DOUBLE ? pair(this.bits.low, word) : word);
  }

  withRules(changes: Partial<FloatRules>): Float {
    return new Float(this.primitive, this.formula, this.format, { ...this.rules, ...changes });
  }

  add(other: this | number): this {
    return this.binary('add', '+', other).redirected(() => [this, this.constant(1), this.coerce(other)]);
  }

  sub(other: this | number): this {
    return this.binary('sub', '-', other).redirected(() => [this.coerce(other), this.constant(-1), this]);
  }

  mul(other: this | number): this {
    return this.binary('mul', '*', other).redirected(() => [this, this.coerce(other), this.neutralZero()]);
  }

  /** `this * factor + addend`, rounded once. */
  fma(factor: this, addend: this): this {
    const formula = apply('fma', this, factor, addend);
    if (this.format.bits === 16 && this.rules.rounding === Rounding.nearestEven) {
      // The product of two halves is exact in the carrier.
      return this.derive(addRoundingToOdd(this.mul(factor), addend).primitive, formula);
    }
    const nearest = this.derive(primitiveOf('fma', this.primitive.type, this, factor, addend), formula);
    return nearest.redirected(() => [this, factor, addend]);
  }

  /** Always rounds to nearest: only approximate instructions divide. */
  div(other: this | number): this {
    return this.binary('div', '/', other);
  }

  /** Always rounds to nearest. */
  sqrt(): this {
    return this.unary('sqrt', 'sqrt');
  }

  neg(): this {
    return this.unary('neg', '-');
  }

  abs(): this {
    return this.unary('abs', 'abs');
  }

  floor(): this {
    return this.unary('floor', 'floor');
  }

  ceil(): this {
    return this.unary('ceil', 'ceil');
  }

  trunc(): this {
    return this.unary('trunc', 'trunc');
  }

  roundToEven(): this {
    return this.unary('nearest', 'roundToEven');
  }

  /** Some NaN if either is one. -0 is less than +0. */
  min(other: this | number): this {
    return this.binary('min', 'min', other);
  }

  /** Some NaN if either is one. -0 is less than +0. */
  max(other: this | number): this {
    return this.binary('max', 'max', other);
  }

  eq(other: this | number): Bool {
    return this.compare('eq', '==', other);
  }

  /** True also if either is NaN. */
  ne(other: this | number): Bool {
    return this.compare('ne', '!=', other);
  }

  lt(other: this | number): Bool {
    return this.compare('lt', '<', other);
  }

  le(other: this | number): Bool {
    return this.compare('le', '<=', other);
  }

  gt(other: this | number): Bool {
    return this.compareReversed('lt', '>', other);
  }

  ge(other: this | number): Bool {
    return this.compareReversed('le', '>=', other);
  }

  isNaN(): Bool {
    return this.ne(this).shownAs(apply('isNaN', this));
  }

  isSignalingNaN(): Bool {
    return this.isNaN().and(this.topWord.bit(this.exponentShift - 1).not());
  }

  isFinite(): Bool {
    return this.abs().lt(Infinity);
  }

  hasSignBit(): Bool {
    return this.topWord.signed.lt(0);
  }

  /** Truncates and saturates; NaN gives 0. */
  toInt(): Int {
    return new Int(primitiveOf('toIntS', 'i32', this), apply('trunc', this), true);
  }

  /** Truncates and saturates; NaN gives 0. */
  toUnsigned(): Int {
    return new Int(primitiveOf('toIntU', 'i32', this), apply('trunc', this));
  }

  /** In another format, rounded by that format's `rules`. A NaN keeps its payload. */
  to(format: FloatFormat, rules: FloatRules): Float {
    const type = format.bits === 64 ? 'f64' : 'f32';
    const primitive = type === this.primitive.type ? this.primitive : primitiveOf('convert', type, this);
    const nearest = new Float(primitive, this.formula, format, rules);
    if (this.carrier.bits <= nearest.carrier.bits) return nearest;
    return nearest.redirected(() => [this, this.constant(1), nearest.neutralZero()]);
  }

  /** A plain function of f64 values, called for each lane; its result is rounded to nearest. */
  throughHost(compute: HostFunction, ...others: (Float | Int)[]): this {
    const args = [this, ...others].map((arg) => (arg instanceof Float ? arg.to(DOUBLE, IEEE_RULES) : arg).primitive);
    const result = new Float({ op: 'host', type: 'f64', args, compute }, this.formula, DOUBLE, IEEE_RULES);
    return this.derive(result.to(this.carrier, IEEE_RULES).primitive, this.formula);
  }

  /** Given a result rounded to nearest and its terms `a * b + c`: the result in the direction that the rules ask. */
  private redirected(terms: () => [Float, Float, Float]): this {
    const { rounding } = this.rules;
    if (rounding === Rounding.nearestEven) return this;
    const [a, b, c] = terms();
    const exact = a.to(DOUBLE, IEEE_RULES).throughHost(directedFma, b, c, int(this.carrier.bits), int(rounding));
    const directed = this.derive(exact.to(this.carrier, IEEE_RULES).primitive, this.formula);
    return a.isFinite().and(b.isFinite()).and(c.isFinite()).choose(directed, this).shownAs(this.formula);
  }

  /** The zero that changes nothing when added, not even the sign of another zero. */
  private neutralZero(): this {
    return this.constant(this.rules.rounding === Rounding.down ? 0 : -0);
  }
}

export function float(value: number, format: FloatFormat, rules: FloatRules): Float {
  return new Float(floatConstant(value, format), String(value), format, rules);
}

/** A 32-bit integer as a float, rounded by `rules`. */
export function floatOfInt(value: Int, format: FloatFormat, rules: FloatRules): Float {
  const isWide = format === DOUBLE || rules.rounding !== Rounding.nearestEven;
  const primitive = primitiveOf(value.isSigned ? 'fromIntS' : 'fromIntU', isWide ? 'f64' : 'f32', value);
  return new Float(primitive, value.formula, isWide ? DOUBLE : SINGLE, rules).to(format, rules);
}

/** An inexact sum gets an odd last bit, so that rounding it again to fewer bits is as good as rounding once. */
function addRoundingToOdd(a: Float, b: Float): Float {
  const sum = a.add(b);
  const partOfB = sum.sub(a);
  const error = a.sub(sum.sub(partOfB)).add(b.sub(partOfB));
  const truncated = sum.bits.sub(intOf(error.hasSignBit().xor(sum.hasSignBit())));
  const isInexact = error.abs().gt(0);
  return isInexact.choose(sum.withBits(truncated.or(1)), sum);
}

function floatConstant(value: number, format: FloatFormat): Primitive {
  if (format.bits === 64) return { op: 'constant', type: 'f64', bits: doubleBits(value) };
  return { op: 'constant', type: 'f32', bits: BigInt(singleBits(value)) };
}
