/** Integer functions that several instructions share. */
import { Int, int, intOf, pair } from './int';
import { apply, type Bool, named, primitiveOf } from './value';

const PRNG_TAPS = 0xc5;

export const countOnes = named('countOnes', (value: Int): Int => {
  return value.words.map((word) => count('popcount', word)).reduce((a, b) => a.add(b));
});

/** -1 if no bit is set. */
export const leadingZeros = named('leadingZeros', (value: Int): Int => {
  return zerosBeforeFirstOne('clz', value.words.toReversed());
});

/** -1 if no bit is set. */
export const trailingZeros = named('trailingZeros', (value: Int): Int => zerosBeforeFirstOne('ctz', value.words));

/** How many bits from the top equal the sign, or -1 if all do. */
export const leadingSignBits = named('leadingSignBits', (value: Int): Int => {
  return leadingZeros(value.xor(value.signed.shr(value.width - 1)));
});

export const reverseBits = named('reverseBits', (value: Int): Int => {
  return value.width === 64 ? pair(reverseWord(value.high), reverseWord(value.low)) : reverseWord(value);
});

/** The low `width` bits set; `width` wraps at the width of `like`. */
export function lowBits(like: Int, width: Int): Int {
  return like.constant(1).shl(width).sub(1);
}

/** `width` bits from bit `offset`, extended as the value's type asks. `width` is less than the value's. */
export const extractBits = named('extractBits', (value: Int, offset: Int, width: Int): Int => {
  const shifted = value.shr(offset);
  if (!value.isSigned) return shifted.and(lowBits(value, width));
  const unused = width.neg();
  return width.ne(0).choose(shifted.shl(unused).shr(unused), 0);
});

/** Whether `a + b + carryIn`, which gave `sum`, does not fit as an unsigned number. */
export function carryOf(sum: Int, a: Int, b: Int, carryIn?: Bool): Bool {
  const carry = carryIn === undefined ? sum.lt(a) : sum.lt(a).or(carryIn.and(sum.eq(a)));
  return carry.shownAs(apply('carry', carryIn === undefined ? a.add(b) : a.add(b).add(intOf(carryIn))));
}

/** Whether `a - b - borrowIn` is negative, taking the numbers as unsigned. */
export function borrowOf(a: Int, b: Int, borrowIn?: Bool): Bool {
  if (borrowIn === undefined) return a.lt(b);
  return a
    .lt(b)
    .or(borrowIn.and(a.eq(b)))
    .shownAs(apply('<', a, b.add(intOf(borrowIn))));
}

export function addOverflows(a: Int, b: Int): Bool {
  const sum = a.add(b);
  return a.xor(sum).and(b.xor(sum)).signed.lt(0).shownAs(apply('overflows', sum));
}

export function subOverflows(a: Int, b: Int): Bool {
  const difference = a.sub(b);
  return a.xor(b).and(a.xor(difference)).signed.lt(0).shownAs(apply('overflows', difference));
}

export const saturatingAdd = named('saturatingAdd', (a: Int, b: Int): Int => {
  const sum = a.add(b);
  return a.isSigned ? addOverflows(a, b).choose(limitWithSignOf(a), sum) : sum.ge(a).choose(sum, -1);
});

export const saturatingSub = named('saturatingSub', (a: Int, b: Int): Int => {
  const difference = a.sub(b);
  return a.isSigned ? subOverflows(a, b).choose(limitWithSignOf(a), difference) : a.ge(b).choose(difference, 0);
});

export const absoluteDifference = named('distance', (a: Int, b: Int): Int => a.max(b).sub(a.min(b)));

/** Each group of four bits becomes all ones if any of them is set. */
export const wholeQuads = named('wholeQuads', (mask: Int): Int => {
  const pairs = mask.or(mask.unsigned.shr(1));
  return pairs
    .or(pairs.unsigned.shr(2))
    .and(mask.constant(0x1111_1111_1111_1111n >> BigInt(64 - mask.width)))
    .mul(15);
});

/** One step of the shift register behind `v_prng_b32` and stochastic rounding. */
export function nextRandom(state: Int): Int {
  return state.shl(1).xor(state.bit(31).choose(int(PRNG_TAPS), 0));
}

function limitWithSignOf(value: Int): Int {
  const largest = value.constant((1n << BigInt(value.width - 1)) - 1n);
  return value.shr(value.width - 1).xor(largest);
}

function count(op: 'popcount' | 'clz' | 'ctz', word: Int): Int {
  return new Int(primitiveOf(op, 'i32', word), apply(op, word));
}

function zerosBeforeFirstOne(op: 'clz' | 'ctz', words: readonly Int[]): Int {
  return words.reduceRight((later, word, index) => word.ne(0).choose(count(op, word).add(32 * index), later), int(-1));
}

function reverseWord(word: Int): Int {
  const evenGroups = [0x5555_5555, 0x3333_3333, 0x0f0f_0f0f, 0x00ff_00ff, 0x0000_ffff];
  return evenGroups.reduce((bits, mask, level) => {
    const distance = 1 << level;
    return bits.shr(distance).and(mask).or(bits.and(mask).shl(distance));
  }, word.unsigned);
}
