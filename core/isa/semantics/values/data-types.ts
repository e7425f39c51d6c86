/** The types that operands have: how bits in a register become a value, and a value becomes bits. */
import { Float } from './float';
import { BRAIN, DOUBLE, type FloatFormat, HALF, SINGLE } from './float-format';
import { narrowToBrain, narrowToHalf, widenHalf } from './half';
import type { Int } from './int';
import { type FloatRules, IEEE_RULES } from './mode';
import { apply, primitiveOf, type Value } from './value';

export interface DataType<V extends Value = Value> {
  readonly name: string;
  readonly bits: number;
  /** Whether a 32-bit literal that stands for 64 bits is sign-extended. */
  readonly isSigned: boolean;
  /** Takes a 64-bit value for a 64-bit type, and otherwise a word whose spare high bits don't matter. */
  decode(bits: Int, rules: RulesOfFormat): V;
  /** Leaves any spare high bits unspecified. */
  encode(value: V): Int;
}

export type IntType = DataType<Int>;

export interface FloatType extends DataType<Float> {
  readonly format: FloatFormat;
  /** The rules that values of this type follow. */
  rules(rules: RulesOfFormat): FloatRules;
}

export type RulesOfFormat = (format: FloatFormat) => FloatRules;

export const u8 = intType('u8', 8);
export const i8 = intType('i8', 8);
export const b16 = intType('b16', 16);
export const u16 = intType('u16', 16);
export const i16 = intType('i16', 16);
export const u24 = intType('u24', 24);
export const i24 = intType('i24', 24);
export const b32 = intType('b32', 32);
export const u32 = intType('u32', 32);
export const i32 = intType('i32', 32);
export const b64 = intType('b64', 64);
export const u64 = intType('u64', 64);
export const i64 = intType('i64', 64);

export const f16 = floatType(HALF);
export const bf16 = floatType(BRAIN, IEEE_RULES);
export const f32 = floatType(SINGLE);
export const f64 = floatType(DOUBLE);

/** A float type that follows `fixed` whatever MODE says. */
export function overriding(type: FloatType, fixed: Partial<FloatRules>): FloatType {
  return floatType(type.format, fixed);
}

/** A float type that treats denormals as zero whatever MODE says. */
export function flushing(type: FloatType): FloatType {
  return overriding(type, { flushesInputs: true, flushesResults: true });
}

/** The nearest value that a type of fewer than 32 bits can hold. */
export function saturate(type: IntType, value: Int): Int {
  const largest = 2 ** (type.isSigned ? type.bits - 1 : type.bits) - 1;
  const raised = value.isSigned ? value.max(type.isSigned ? -largest - 1 : 0) : value;
  return raised.min(largest).shownAs(apply(`saturate_${type.name}`, value));
}

function intType(name: string, bits: number): IntType {
  const isSigned = name.startsWith('i');
  return {
    name,
    bits,
    isSigned,
    decode(raw) {
      if (bits >= 32) return isSigned ? raw.signed : raw.unsigned;
      return (isSigned ? raw.signedField(0, bits) : raw.field(0, bits)).shownAs(raw.formula);
    },
    encode: (value) => value,
  };
}

function floatType(format: FloatFormat, fixed?: Partial<FloatRules>): FloatType {
  const rulesOf = (rules: RulesOfFormat): FloatRules => (fixed ? { ...rules(format), ...fixed } : rules(format));
  return {
    name: format.name,
    bits: format.bits,
    isSigned: true,
    format,
    rules: rulesOf,
    decode(raw, rules) {
      const primitive = primitiveOf('bitcast', format === DOUBLE ? 'f64' : 'f32', carrierBits(format, raw));
      const value = new Float(primitive, raw.formula, format, rulesOf(rules));
      return value.rules.flushesInputs ? value.flushed : value;
    },
    encode: (value) =>
      storedBits(new Float(value.primitive, value.formula, format, value.rules)).shownAs(value.formula),
  };
}

function carrierBits(format: FloatFormat, raw: Int): Int {
  if (format === HALF) return widenHalf(raw);
  return format === BRAIN ? raw.shl(16) : raw;
}

function storedBits(value: Float): Int {
  if (value.format === HALF) return narrowToHalf(value);
  if (value.format === BRAIN) return narrowToBrain(value);
  return (value.rules.flushesResults ? value.flushed : value).bits;
}
