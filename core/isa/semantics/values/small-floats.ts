/** Floats of eight bits and fewer, to and from the f32 that carries them. */
import type { Target } from '../../target';
import { type Float, floatOfInt } from './float';
import { type FloatFormat, SINGLE, smallestNormal } from './float-format';
import { nearestMagnitude, rebiasOf } from './half';
import { type Int, int } from './int';
import { IEEE_RULES } from './mode';
import { apply } from './value';

export const SMALL_FORMAT_NAMES = ['fp8', 'bf8', 'fp6', 'bf6', 'fp4'] as const;

export type SmallFormatName = (typeof SMALL_FORMAT_NAMES)[number];

export interface SmallFormat {
  readonly name: SmallFormatName;
  readonly bits: 4 | 6 | 8;
  readonly fractionBits: number;
  readonly bias: number;
  readonly specials: Specials;
}

/** Only `ieee` formats have infinities. */
export type Specials = 'ieee' | 'allOnesIsNaN' | 'negativeZeroIsNaN' | 'none';

export interface Narrowing {
  /** Whether what is too large becomes the largest finite number. */
  readonly saturates: boolean;
  /** Its top bits are added below the last place before truncating. Without it, rounding is to nearest. */
  readonly random: Int | undefined;
}

/** Those of the Open Compute Project. */
const OCP_FORMATS: Record<SmallFormatName, SmallFormat> = {
  fp8: { name: 'fp8', bits: 8, fractionBits: 3, bias: 7, specials: 'allOnesIsNaN' },
  bf8: { name: 'bf8', bits: 8, fractionBits: 2, bias: 15, specials: 'ieee' },
  fp6: { name: 'fp6', bits: 6, fractionBits: 3, bias: 1, specials: 'none' },
  bf6: { name: 'bf6', bits: 6, fractionBits: 2, bias: 3, specials: 'none' },
  fp4: { name: 'fp4', bits: 4, fractionBits: 1, bias: 1, specials: 'none' },
};

const SINGLE_INFINITY = 0x7f80_0000;

export function smallFormat(name: SmallFormatName, target: Target): SmallFormat {
  const format = OCP_FORMATS[name];
  if (format.bits !== 8 || !target.features.has('fnuzFloats')) return format;
  return { ...format, bias: format.bias + 1, specials: 'negativeZeroIsNaN' };
}

export function specialsOf(format: SmallFormat | FloatFormat): Specials {
  return 'specials' in format ? format.specials : 'ieee';
}

/** The element in the low bits of a word, exactly. */
export function widenSmall(word: Int, format: SmallFormat): Float {
  const signBit = 2 ** (format.bits - 1);
  const magnitude = word.and(signBit - 1);
  const normal = magnitude.shl(SINGLE.fractionBits - format.fractionBits).add(rebiasOf(format));
  const denormalUnit = smallestNormal(format) / 2 ** format.fractionBits;
  const denormal = floatOfInt(magnitude.signed, SINGLE, IEEE_RULES).mul(denormalUnit);
  const isDenormal = magnitude.lt(2 ** format.fractionBits);
  const sign = word.and(signBit).shl(32 - format.bits);
  const finite = denormal.withBits(isDenormal.choose(denormal.bits, normal).or(sign));
  const largest = largestCode(format);
  const infinite = finite.withBits(sign.or(SINGLE_INFINITY));
  const value = {
    ieee: () => finite.except(magnitude.gt(largest), magnitude.eq(largest + 1).choose(infinite, finite.defaultNaN)),
    allOnesIsNaN: () => finite.except(magnitude.gt(largest), finite.defaultNaN),
    negativeZeroIsNaN: () => finite.except(word.field(0, format.bits).eq(signBit), finite.defaultNaN),
    none: () => finite,
  }[format.specials]();
  return value.shownAs(apply('.', word, format.name));
}

/** The bits of a value in a narrower format. A format without NaN takes it for a large number. */
export function narrowSmall(value: Float, format: SmallFormat | FloatFormat, { saturates, random }: Narrowing): Int {
  const size = value.withRules(IEEE_RULES).abs();
  const rounded = random === undefined ? nearestMagnitude(size, format) : stochasticMagnitude(size, format, random);
  const specials = specialsOf(format);
  const signBit = 2 ** (format.bits - 1);
  // The code after the largest is infinity or NaN, in every format that has one.
  const magnitude = rounded.min(largestCode(format) + (saturates || specials === 'none' ? 0 : 1));
  const sign = value.bits.shr(32 - format.bits).and(signBit);
  const signed = magnitude.or(sign);
  const bits = {
    ieee: () => signed.except(value.isNaN(), sign.or(signBit - 1)),
    allOnesIsNaN: () => signed.except(value.isNaN(), sign.or(signBit - 1)),
    negativeZeroIsNaN: () => magnitude.ne(0).choose(signed, 0).except(value.isNaN(), int(signBit)),
    none: () => signed,
  }[specials]();
  return bits.shownAs(
    random === undefined ? apply(format.name, value) : apply(`stochastic_${format.name}`, value, random),
  );
}

/** The bits of the largest finite number. */
function largestCode(format: SmallFormat | FloatFormat): number {
  const allOnes = 2 ** (format.bits - 1) - 1;
  const reserved = { ieee: 2 ** format.fractionBits, allOnesIsNaN: 1, negativeZeroIsNaN: 0, none: 0 };
  return allOnes - reserved[specialsOf(format)];
}

function stochasticMagnitude(size: Float, format: SmallFormat | FloatFormat, random: Int): Int {
  const extraBits = SINGLE.fractionBits - format.fractionBits;
  const fraction = size.mul(1 / smallestNormal(format));
  const denormal = fraction.mul(2 ** SINGLE.fractionBits).toInt().unsigned;
  const unrounded = size.lt(smallestNormal(format)).choose(denormal, size.bits.sub(rebiasOf(format)));
  return unrounded.add(random.unsigned.shr(32 - extraBits)).shr(extraBits);
}
