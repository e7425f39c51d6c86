/**
 * The channels of a formatted buffer element, to and from registers. The format may come from a
 * resource, so it is a value like any other, the same in all lanes.
 */
import { bufferFormatsOf } from '../../modifiers/buffer-format';
import type { Generation } from '../../target';
import { f16, type FloatType, overriding } from '../values/data-types';
import { type Float, float, floatOfInt } from '../values/float';
import { DOUBLE, HALF, Rounding, SINGLE, singleBits } from '../values/float-format';
import { widenHalf } from '../values/half';
import { Int, int } from '../values/int';
import { extractBits, lowBits } from '../values/int-functions';
import { IEEE_RULES } from '../values/mode';
import type { Bool } from '../values/value';

export interface ElementFormat {
  /** X, Y, Z and W. */
  readonly channels: readonly Channel[];
  /** 0 for an invalid format. */
  readonly bytes: Int;
  readonly isSigned: Bool;
  readonly isInteger: Bool;
  readonly isNormalized: Bool;
  readonly isFloat: Bool;
}

export interface Channel {
  /** In bits. A channel that the format lacks has no width. */
  readonly start: Int;
  readonly width: Int;
}

const GENERATIONS: readonly Generation[] = ['gfx9', 'gfx10', 'gfx11', 'gfx12'];

/** A format in one word: four widths, and then these flags. */
const WIDTH_BITS = 6;
const Flag = { signed: 24, integer: 25, normalized: 26, float: 27 } as const;

const TRUNCATED_HALF = overriding(f16, { ...IEEE_RULES, rounding: Rounding.towardZero });
const NEAREST_HALF = overriding(f16, IEEE_RULES);

/** `code` is numbered as in the `format` modifier. */
export function elementFormat(code: Int | number, generation: Generation): ElementFormat {
  const index = GENERATIONS.indexOf(generation);
  const word = typeof code === 'number' ? int(describeFormat(code, index)) : describeFormatLater(code, index);
  let end = int(0);
  const channels = [0, 1, 2, 3].map((position) => {
    const channel = { start: end, width: word.field(position * WIDTH_BITS, WIDTH_BITS) };
    end = end.add(channel.width);
    return channel;
  });
  return {
    channels,
    bytes: end.shr(3),
    isSigned: word.bit(Flag.signed),
    isInteger: word.bit(Flag.integer),
    isNormalized: word.bit(Flag.normalized),
    isFloat: word.bit(Flag.float),
  };
}

/** A channel as an f32 or a 32-bit integer, given the word that it lies in. Channels of 32 bits are never converted. */
export function decodeChannel(format: ElementFormat, { start, width }: Channel, word: Int): Int {
  const integer = format.isSigned.choose(
    extractBits(word.signed, start, width),
    extractBits(word.unsigned, start, width).signed,
  );
  const scaled = floatOfInt(integer, SINGLE, IEEE_RULES);
  const normalized = scaled.div(floatOfInt(largestOf(format, width), SINGLE, IEEE_RULES)).max(-1);
  const fixedPoint = format.isNormalized.choose(normalized, scaled).bits;
  const number = format.isFloat.choose(widenHalf(integer.shl(missingHalfBits(width))), fixedPoint);
  const converted = format.isInteger.choose(integer, number);
  return width.eq(32).choose(word, width.ne(0).choose(converted, 0));
}

/** The bits of a channel, in their place in its word. What doesn't fit saturates. */
export function encodeChannel(format: ElementFormat, { start, width }: Channel, word: Int): Int {
  const value = asSingle(word);
  const largest = largestOf(format, width);
  const wide = value.to(DOUBLE, IEEE_RULES);
  const scaled = format.isNormalized
    .choose(wide.mul(floatOfInt(largest, DOUBLE, IEEE_RULES)).roundToEven(), wide)
    .toInt();
  const signedLimit = format.isNormalized.choose(largest.neg(), largest.not());
  const smallest = format.isSigned.choose(signedLimit, 0);
  const integer = format.isSigned.choose(word, word.unsigned.min(largest));
  const fixedPoint = format.isInteger.choose(integer, scaled).signed.max(smallest).min(largest);

  // Floats of 10 and 11 bits are halves without their sign and their last bits.
  const half = halfOf(value, TRUNCATED_HALF);
  const unsignedHalf = value.hasSignBit().and(value.isNaN().not()).choose(int(0), half).shr(missingHalfBits(width));
  const bits = format.isFloat.choose(width.eq(16).choose(half, unsignedHalf), fixedPoint);
  return width.eq(32).choose(word, bits.and(lowBits(int(1), width)).shl(start));
}

export function one(format: ElementFormat): Int {
  return format.isInteger.choose(int(1), singleBits(1));
}

/** For `d16` loads. An f32 in memory is truncated, and other values are rounded to nearest. */
export function toSixteenBits(format: ElementFormat, word: Int): Int {
  const value = asSingle(word);
  const [truncated, nearest] = [halfOf(value, TRUNCATED_HALF), halfOf(value, NEAREST_HALF)];
  return format.isInteger.choose(word, format.isFloat.choose(truncated, nearest));
}

/** For `d16` stores. */
export function fromSixteenBits(format: ElementFormat, half: Int): Int {
  return format.isInteger.choose(format.isSigned.choose(half.signedField(0, 16), half.field(0, 16)), widenHalf(half));
}

function describeFormat(code: number, generation: number): number {
  const { layout = '', numberType = '' } = bufferFormatsOf(GENERATIONS[generation] ?? 'gfx9')[code] ?? {};
  if (!/^\d/.test(layout)) return 0;
  // Names start with the highest bits, which are the last channel.
  const widths = layout.split('_').reduce((packed, width) => (packed << WIDTH_BITS) | Number(width), 0);
  return (
    widths |
    (Number(numberType.startsWith('S')) << Flag.signed) |
    (Number(numberType.endsWith('INT')) << Flag.integer) |
    (Number(numberType.endsWith('NORM')) << Flag.normalized) |
    (Number(numberType === 'FLOAT') << Flag.float)
  );
}

/** For a code that is known only when the instruction runs. */
function describeFormatLater(code: Int, generation: number): Int {
  const args = [code.primitive, int(generation).primitive];
  return new Int({ op: 'host', type: 'i32', args, compute: describeFormat }, 'format');
}

function largestOf(format: ElementFormat, width: Int): Int {
  return lowBits(int(1), format.isSigned.choose(width.sub(1), width)).signed;
}

function missingHalfBits(width: Int): Int {
  const bitsWithoutSign = int(HALF.bits - 1).signed;
  return bitsWithoutSign.sub(width).max(0);
}

function halfOf(value: Float, type: FloatType): Int {
  const rules = type.rules(() => IEEE_RULES);
  return type.encode(value.to(HALF, rules));
}

function asSingle(word: Int): Float {
  return float(0, SINGLE, IEEE_RULES).withBits(word);
}
