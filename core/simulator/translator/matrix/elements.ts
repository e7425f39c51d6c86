/** Four matrix elements at a time, from their own format to f32 and back. */
import { type ElementFormat, isInteger } from '../../../isa/semantics/matrix/product';
import { type FloatFormat, SINGLE, singleBits, smallestNormal } from '../../../isa/semantics/values/float-format';
import { type SmallFormat, specialsOf } from '../../../isa/semantics/values/small-floats';
import type { Code } from '../wasm/code';
import { f32x4, i32, i32x4, v128 } from '../wasm/instructions';
import { type RoutineContext, splat, withVector } from './routine-context';

const SIGN = 0x8000_0000;
const INFINITY = 0x7f80_0000;
const EXPONENT_BITS = 8;

export const shiftLeft = (vector: Code, count: number): Code => (count ? i32x4.shl(vector, i32.const(count)) : vector);

export const shiftRight = (vector: Code, count: number): Code =>
  count ? i32x4.shrU(vector, i32.const(count)) : vector;

/** `top` has the element in its highest bits and anything below. Floats give f32, and integers i32. */
export function widen(context: RoutineContext, format: ElementFormat, top: Code): Code {
  if (format.bits === 32) return top;
  if (isInteger(format)) return (format.isSigned ? i32x4.shrS : i32x4.shrU)(top, i32.const(32 - format.bits));
  const clean = v128.and(top, splat(context, -1 << (32 - format.bits)));
  return format.bias === SINGLE.bias ? clean : withVector(context, clean, (bits) => rebias(context, format, bits));
}

/** Rounds to nearest, and leaves the element in the lowest bits with zeros above. */
export function narrow(context: RoutineContext, format: ElementFormat, value: Code): Code {
  if (isInteger(format) || format.bits === 32) return value;
  return withVector(context, value, (whole) => {
    const sign = shiftRight(v128.and(whole, splat(context, SIGN)), 32 - format.bits);
    return v128.or(
      sign,
      withVector(context, f32x4.abs(whole), (size) => roundedMagnitude(context, format, size)),
    );
  });
}

/** Replaces what would be a denormal of `format` by the zero of its sign. */
export function flush(context: RoutineContext, format: ElementFormat, value: Code): Code {
  if (isInteger(format)) return value;
  return withVector(context, value, (number) => {
    const isTiny = f32x4.lt(f32x4.abs(number), splat(context, singleBits(smallestNormal(format))));
    return v128.andNot(number, shiftRight(isTiny, 1));
  });
}

function rebias(context: RoutineContext, format: FloatFormat | SmallFormat, bits: Code): Code {
  const exponentBits = format.bits - 1 - format.fractionBits;
  const inPlace = shiftRight(f32x4.abs(bits), EXPONENT_BITS - exponentBits);
  return withVector(context, inPlace, (magnitude) => {
    const withBias = (bias: number): Code =>
      i32x4.add(magnitude, splat(context, (SINGLE.bias - bias) << SINGLE.fractionBits));
    // Taking a number for a denormal overstates a normal one, and the other way round: the smaller is right.
    // No f32 denormal arises on the way, for which processors would take a hundred times as long.
    const asDenormal = f32x4.sub(withBias(format.bias - 1), splat(context, singleBits(smallestNormal(format))));
    const finite = v128.or(i32x4.minS(withBias(format.bias), asDenormal), v128.and(bits, splat(context, SIGN)));
    const topExponent = (2 ** exponentBits - 1) << SINGLE.fractionBits;
    switch (specialsOf(format)) {
      case 'ieee':
        return v128.or(
          finite,
          v128.and(i32x4.ltS(splat(context, topExponent - 1), magnitude), splat(context, INFINITY)),
        );
      case 'allOnesIsNaN': {
        const allOnes = (2 ** (format.bits - 1) - 1) << (SINGLE.fractionBits - format.fractionBits);
        return v128.or(finite, i32x4.eq(magnitude, splat(context, allOnes)));
      }
      case 'negativeZeroIsNaN':
        return v128.or(finite, i32x4.eq(bits, splat(context, SIGN)));
      case 'none':
        return finite;
    }
  });
}

function roundedMagnitude(context: RoutineContext, format: FloatFormat | SmallFormat, size: Code): Code {
  const extraBits = SINGLE.fractionBits - format.fractionBits;
  const infinity = (2 * format.bias + 1) << format.fractionBits;
  const offset = 2 ** (extraBits - 1) - 1 - ((SINGLE.bias - format.bias) << SINGLE.fractionBits);
  const lastBit = v128.and(shiftRight(size, extraBits), splat(context, 1));
  const rounded = shiftRight(i32x4.add(i32x4.add(size, splat(context, offset)), lastBit), extraBits);
  // The last place of this number is the unit of the format's denormals, so adding it does the rounding.
  const anchor = splat(context, singleBits(smallestNormal(format) * 2 ** extraBits));
  const finite = v128.bitSelect(
    i32x4.sub(f32x4.add(size, anchor), anchor),
    i32x4.minU(rounded, splat(context, infinity)),
    f32x4.lt(size, splat(context, singleBits(smallestNormal(format)))),
  );
  return v128.bitSelect(splat(context, infinity | (1 << (format.fractionBits - 1))), finite, f32x4.ne(size, size));
}
