/** Integer arithmetic of the vector ALU. */
import { type Define, type Operation, operation, packed, reversed } from '../definition';
import type { Step } from '../step';
import { b32, b64, i16, i24, i32, i64, type IntType, saturate, u16, u24, u32, u64 } from '../values/data-types';
import { type Int, intOf, pack } from '../values/int';
import {
  absoluteDifference,
  addOverflows,
  borrowOf,
  carryOf,
  saturatingAdd,
  saturatingSub,
} from '../values/int-functions';
import { apply, type Bool, named } from '../values/value';

type Distance = (a: Int, b: Int) => Int;

export function defineIntegerArithmetic(define: Define): void {
  defineSums(define);
  defineCarries(define);
  defineProducts(define);
  defineExtremes(define);
  defineDistances(define);
}

function defineSums(define: Define): void {
  for (const type of [u16, i16, u32, i32]) {
    const add = operation(type, [type, type], (a, b, step) => sum(type, a, b, step));
    const sub = operation(type, [type, type], (a, b, step) => {
      return step.clamps ? limited(type, saturatingSub(a, b)) : a.sub(b);
    });
    define(`v_add_${type.name} v_add_nc_${type.name}`, add);
    define(`v_sub_${type.name} v_sub_nc_${type.name}`, sub);
    define(`v_subrev_${type.name} v_subrev_nc_${type.name}`, reversed(sub));
    if (type.bits !== 16) continue;
    define(`v_pk_add_${type.name}`, packed(add));
    define(`v_pk_sub_${type.name}`, packed(sub));
  }
  define('v_add3_u32', u32, [u32, u32, u32], (a, b, c) => a.add(b).add(c));
  define('v_xad_u32', u32, [u32, u32, u32], (a, b, c) => a.xor(b).add(c));
  define('v_lshl_add_u32', u32, [u32, u32, u32], (a, b, c) => a.shl(b).add(c));
  define('v_add_lshl_u32', u32, [u32, u32, u32], (a, b, c) => a.add(b).shl(c));
  define('v_lshl_add_u64', u64, [u64, u32, u64], (a, b, c) => {
    const count = b.field(0, 3);
    return a.shl(count.le(4).choose(count, 0)).add(c);
  });
}

function defineCarries(define: Define): void {
  const add = (a: Int, b: Int, step: Step, carryIn?: Bool): Int => {
    const total = carryIn === undefined ? a.add(b) : a.add(b).add(intOf(carryIn));
    const carry = carryOf(total, a, b, carryIn);
    step.writeLaneBit(carry);
    return step.clamps ? carry.choose(total.constant(-1), total) : total;
  };
  const sub = (a: Int, b: Int, step: Step, borrowIn?: Bool): Int => {
    const difference = borrowIn === undefined ? a.sub(b) : a.sub(b).sub(intOf(borrowIn));
    const borrow = borrowOf(a, b, borrowIn);
    step.writeLaneBit(borrow);
    return step.clamps ? borrow.choose(difference.constant(0), difference) : difference;
  };
  const chained = (compute: typeof add): Operation => {
    return operation(u32, [u32, u32], (a, b, step) => compute(a, b, step, step.readLaneBit('src2')));
  };
  define('v_add_co_u32', u32, [u32, u32], add);
  define('v_sub_co_u32', u32, [u32, u32], sub);
  define('v_subrev_co_u32', reversed(operation(u32, [u32, u32], sub)));
  define('v_add_co_ci_u32 v_addc_co_u32', chained(add));
  define('v_sub_co_ci_u32 v_subb_co_u32', chained(sub));
  define('v_subrev_co_ci_u32 v_subbrev_co_u32', reversed(chained(sub)));
}

function defineProducts(define: Define): void {
  const lowHalf = operation(u16, [u16, u16], (a, b, step) => (step.clamps ? saturate(u16, a.mul(b)) : a.mul(b)));
  define('v_mul_lo_u16', lowHalf);
  define('v_pk_mul_lo_u16', packed(lowHalf));
  define('v_mul_lo_u32 v_mul_lo_i32 s_mul_i32', u32, [u32, u32], (a, b) => a.mul(b));

  for (const [short, medium, word, wide] of [
    [u16, u24, u32, u64],
    [i16, i24, i32, i64],
  ] as const) {
    const highWord = (a: Int, b: Int): Int => a.mulWide(b).high;
    define(`v_mul_hi_${word.name} s_mul_hi_${word.name}`, word, [word, word], highWord);
    define(`v_mul_hi_${word.name}_${medium.name}`, word, [medium, medium], highWord);
    define(`v_mul_${word.name}_${medium.name}`, word, [medium, medium], (a, b, step) =>
      step.clamps ? saturateToWord(a.mulWide(b)) : a.mul(b),
    );
    define(`v_mad_${word.name}_${medium.name}`, word, [medium, medium, word], (a, b, c, step) => {
      return step.clamps ? saturateToWord(a.mulWide(b).add(c.wide)) : a.mul(b).add(c);
    });
    const shortMad = (result: IntType): Operation => {
      return operation(result, [short, short, result], (a, b, c, step) => sum(result, a.mul(b), c, step));
    };
    define(`v_mad_${short.name} v_mad_legacy_${short.name}`, shortMad(short));
    define(`v_pk_mad_${short.name}`, packed(shortMad(short)));
    define(`v_mad_${word.name}_${short.name}`, shortMad(word));
    define(`v_mad_${wide.name}_${word.name} v_mad_co_${wide.name}_${word.name}`, wideMad(word, wide));
  }
}

/** `sdst` gets bit 64 of the exact result. */
function wideMad(word: IntType, wide: IntType): Operation {
  return operation(wide, [word, word, wide], (a, b, c, step) => {
    const product = a.mulWide(b);
    const total = sum(wide, product, c, step);
    const wrapped = product.add(c);
    const top = wide.isSigned ? wrapped.lt(0).xor(addOverflows(product, c)) : wrapped.lt(c);
    step.writeLaneBit(top.shownAs(apply('[]', wrapped, 64)));
    return total;
  });
}

function defineExtremes(define: Define): void {
  const median = named('median', (a: Int, b: Int, c: Int) => a.min(b).max(a.max(b).min(c)));
  for (const type of [u16, i16, u32, i32]) {
    const min = operation(type, [type, type], (a, b) => a.min(b));
    const max = operation(type, [type, type], (a, b) => a.max(b));
    define(`v_min_${type.name}`, min);
    define(`v_max_${type.name}`, max);
    define(`v_pk_min_${type.name}`, packed(min));
    define(`v_pk_max_${type.name}`, packed(max));
    define(`v_min3_${type.name}`, type, [type, type, type], (a, b, c) => a.min(b).min(c));
    define(`v_max3_${type.name}`, type, [type, type, type], (a, b, c) => a.max(b).max(c));
    define(`v_minmax_${type.name}`, type, [type, type, type], (a, b, c) => a.min(b).max(c));
    define(`v_maxmin_${type.name}`, type, [type, type, type], (a, b, c) => a.max(b).min(c));
    define(`v_med3_${type.name}`, type, [type, type, type], median);
  }
}

/** Sums of absolute differences, for motion search in video. */
function defineDistances(define: Define): void {
  const elementwise = (name: string, width: number, distance: (a: Int, b: Int) => Int): Distance => {
    return named(name, (a: Int, b: Int) => {
      const lows = Array.from({ length: 32 / width }, (_, index) => index * width);
      return lows.map((low) => distance(a.field(low, width), b.field(low, width))).reduce((x, y) => x.add(y));
    });
  };
  const ofBytes = elementwise('sumOfByteDistances', 8, absoluteDifference);
  const ofMaskedBytes = elementwise('sumOfMaskedByteDistances', 8, (a, reference) => {
    return reference.ne(0).choose(absoluteDifference(a, reference), 0);
  });
  const single = (distance: Distance): Operation => {
    return operation(u32, [b32, b32, u32], (a, b, c, step) => sum(u32, distance(a, b), c, step));
  };
  define('v_sad_u8', single(ofBytes));
  const ofBytesInHighHalf: Distance = (a, b) => ofBytes(a, b).shl(16);
  define('v_sad_hi_u8', single(ofBytesInHighHalf));
  define('v_sad_u16', single(elementwise('sumOfHalfDistances', 16, absoluteDifference)));
  define('v_sad_u32', single(absoluteDifference));
  define('v_msad_u8', single(ofMaskedBytes));
  define('v_qsad_pk_u16_u8', slidingDistances(ofBytes, u16));
  define('v_mqsad_pk_u16_u8', slidingDistances(ofMaskedBytes, u16));
  define('v_mqsad_u32_u8', slidingDistances(ofMaskedBytes, u32));
  define('v_lerp_u8', u32, [u32, u32, u32], averageBytes);
}

const averageBytes = named('averageBytes', (a: Int, b: Int, roundUp: Int): Int => {
  const average = (low: number): Int => a.field(low, 8).add(b.field(low, 8)).add(roundUp.field(low, 1)).shr(1);
  return pack(8, [0, 8, 16, 24].map(average));
});

/** Four distances, of `src1` from the four bytes at each of the first four offsets in `src0`. */
function slidingDistances(distance: Distance, type: IntType): (step: Step) => void {
  return (step) => {
    const [window, reference] = [step.read('src0', b64), step.read('src1', b32)];
    const addends = type === u32 ? [0, 1, 2, 3].map((position) => step.word('src2', position)) : halvesOfSource2(step);
    const totals = addends.map((addend, index) => {
      const total = sum(type, distance(window.shr(8 * index).low, reference), addend.shownAs(`src2[${index}]`), step);
      step.show(`vdst[${index}].${type.name}`, total);
      return total;
    });
    step.setWords('vdst', type === u32 ? totals : [pack(16, totals.slice(0, 2)), pack(16, totals.slice(2))]);
  };
}

function halvesOfSource2(step: Step): Int[] {
  return step.read('src2', b64).words.flatMap((word) => [word.field(0, 16), word.field(16, 16)]);
}

/** `a + b`, which saturates under `clamp`. */
function sum(type: IntType, a: Int, b: Int, step: Step): Int {
  return step.clamps ? limited(type, saturatingAdd(a, b)) : a.add(b);
}

/** Finishes saturating a result that is narrower than the 32 bits it was computed in. */
function limited(type: IntType, value: Int): Int {
  return type.bits < 32 ? saturate(type, value).shownAs(value.formula) : value;
}

const saturateToWord = named('saturate', (value: Int): Int => {
  return (value.isSigned ? value.max(-(2 ** 31)).min(2 ** 31 - 1) : value.min(2 ** 32 - 1)).low;
});
