/** Comparisons: into SCC, into a lane mask, and into EXEC. */
import { Scalar } from '../../registers';
import type { Define } from '../definition';
import type { Step } from '../step';
import { f16, f32, f64, i16, i32, i64, overriding, u16, u32, u64 } from '../values/data-types';
import type { Float } from '../values/float';
import { smallestNormal } from '../values/float-format';
import type { Int } from '../values/int';
import { type Bool, bool, named } from '../values/value';

const INTEGER_TESTS: Record<string, (a: Int, b: Int) => Bool> = {
  f: () => bool(false),
  lt: (a, b) => a.lt(b),
  eq: (a, b) => a.eq(b),
  le: (a, b) => a.le(b),
  gt: (a, b) => a.gt(b),
  ne: (a, b) => a.ne(b),
  lg: (a, b) => a.ne(b),
  ge: (a, b) => a.ge(b),
  t: () => bool(true),
};

/** Those that start with `n` are true if either side is NaN. */
const FLOAT_TESTS: Record<string, (a: Float, b: Float) => Bool> = {
  f: () => bool(false),
  lt: (a, b) => a.lt(b),
  eq: (a, b) => a.eq(b),
  le: (a, b) => a.le(b),
  gt: (a, b) => a.gt(b),
  lg: (a, b) => a.lt(b).or(a.gt(b)),
  ge: (a, b) => a.ge(b),
  o: (a, b) => a.isNaN().or(b.isNaN()).not(),
  u: (a, b) => a.isNaN().or(b.isNaN()),
  nge: (a, b) => a.ge(b).not(),
  nlg: (a, b) => a.lt(b).or(a.gt(b)).not(),
  ngt: (a, b) => a.gt(b).not(),
  nle: (a, b) => a.le(b).not(),
  neq: (a, b) => a.ne(b),
  nlt: (a, b) => a.lt(b).not(),
  t: () => bool(true),
  tru: () => bool(true),
};

export function defineComparisons(define: Define): void {
  const family = (name: string, test: (step: Step) => Bool): void => {
    define(`s_cmp_${name}`, (step) => step.setScc(test(step)));
    define(`v_cmp_${name}`, (step) => step.writeLaneBit(test(step)));
    define(`v_cmpx_${name}`, (step) => writeExec(step, test(step)));
  };
  for (const [name, test] of Object.entries(INTEGER_TESTS)) {
    for (const type of [i16, u16, i32, u32, i64, u64]) {
      family(`${name}_${type.name}`, (step) => test(step.read('src0', type), step.read('src1', type)));
    }
    define(`s_cmpk_${name}_i32`, (step) => step.setScc(test(step.read('src0', i32), step.read('simm', i16))));
    define(`s_cmpk_${name}_u32`, (step) => step.setScc(test(step.read('src0', u32), step.read('simm', u16))));
  }
  for (const type of [f16, f32, f64]) {
    for (const [name, test] of Object.entries(FLOAT_TESTS)) {
      family(`${name}_${type.name}`, (step) => test(step.read('src0', type), step.read('src1', type)));
    }
    const unflushed = overriding(type, { flushesInputs: false });
    const maskType = type === f16 ? u16 : u32;
    family(`class_${type.name}`, (step) => isInClasses(step.read('src0', unflushed), step.read('src1', maskType)));
  }
}

/** On gfx9 the result goes to `sdst` as well. */
function writeExec(step: Step, condition: Bool): void {
  if (step.has('sdst')) step.writeLaneBit(condition);
  step.setState(Scalar.execLo, step.ballot(condition), 'EXEC[lane]');
}

/**
 * From bit 0, `classes` has: signalling NaN, quiet NaN, then the negative infinity, normals, denormals
 * and zero, then the positive ones in the opposite order. Constant masks leave only the tests they need.
 */
const isInClasses = named('isInClasses', (value: Float, classes: Int): Bool => {
  const size = value.abs();
  const isBelowNormal = size.lt(smallestNormal(value.format));
  const kinds = [
    size.eq(Infinity),
    size.isFinite().and(isBelowNormal.not()),
    isBelowNormal.and(size.ne(0)),
    size.eq(0),
  ];
  const isNegative = value.hasSignBit();
  const numbers = kinds.map((isKind, index) =>
    isKind.and(isNegative.choose(classes.bit(2 + index), classes.bit(9 - index))),
  );
  const nan = value.isNaN().and(value.isSignalingNaN().choose(classes.bit(0), classes.bit(1)));
  return numbers.reduce((a, b) => a.or(b), nan);
});
