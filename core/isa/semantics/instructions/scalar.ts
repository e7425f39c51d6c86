/** Integer instructions of the scalar ALU, most of which also set SCC. */
import { Scalar } from '../../registers';
import { accumulating, type Define, type Definition, operation } from '../definition';
import type { Step } from '../step';
import { b32, b64, i8, i16, i32, i64, type IntType, u32, u64 } from '../values/data-types';
import { type Int, intOf, pack, pair } from '../values/int';
import {
  addOverflows,
  borrowOf,
  carryOf,
  countOnes,
  extractBits,
  subOverflows,
  wholeQuads,
} from '../values/int-functions';
import { apply, type Bool, named } from '../values/value';

type Binary = (a: Int, b: Int) => Int;

/** By their names in mnemonics; gfx11 renamed those that negate an input. */
const LOGIC: Record<string, Binary> = {
  and: (a, b) => a.and(b),
  or: (a, b) => a.or(b),
  xor: (a, b) => a.xor(b),
  nand: (a, b) => a.and(b).not(),
  nor: (a, b) => a.or(b).not(),
  xnor: (a, b) => a.xor(b).not(),
  'andn1 and_not0': (a, b) => a.not().and(b),
  'andn2 and_not1': (a, b) => a.and(b.not()),
  'orn1 or_not0': (a, b) => a.not().or(b),
  'orn2 or_not1': (a, b) => a.or(b.not()),
};

export function defineScalarOperations(define: Define): void {
  defineArithmetic(define);
  defineWithConstant(define);
  defineLogic(define);
  defineFields(define);
}

/** Gives a `define` for instructions whose SCC tells whether the result is not zero. */
function tester(define: Define): (names: string, result: IntType, sources: IntType[], compute: Binary) => void {
  return (names, result, sources, compute) => {
    define(names, {
      result,
      sources,
      compute(values, step) {
        const value = compute(...(values as [Int, Int]));
        step.setScc(value.ne(0));
        return value;
      },
    });
  };
}

function defineArithmetic(define: Define): void {
  const defineTested = tester(define);
  const flagged = (names: string, type: IntType, compute: (a: Int, b: Int, step: Step) => [Int, Bool]): void => {
    define(names, type, [type, type], (a, b, step) => {
      const [result, flag] = compute(a, b, step);
      step.setScc(flag);
      return result;
    });
  };
  flagged('s_add_u32 s_add_co_u32', u32, (a, b) => [a.add(b), carryOf(a.add(b), a, b)]);
  flagged('s_sub_u32 s_sub_co_u32', u32, (a, b) => [a.sub(b), borrowOf(a, b)]);
  flagged('s_add_i32 s_add_co_i32', i32, (a, b) => [a.add(b), addOverflows(a, b)]);
  flagged('s_sub_i32 s_sub_co_i32', i32, (a, b) => [a.sub(b), subOverflows(a, b)]);
  flagged('s_addc_u32 s_add_co_ci_u32', u32, (a, b, { scc }) => {
    const sum = a.add(b).add(intOf(scc));
    return [sum, carryOf(sum, a, b, scc)];
  });
  flagged('s_subb_u32 s_sub_co_ci_u32', u32, (a, b, { scc }) => [a.sub(b).sub(intOf(scc)), borrowOf(a, b, scc)]);
  for (const count of [1, 2, 3, 4]) {
    flagged(`s_lshl${count}_add_u32`, u32, (a, b) => [a.shl(count).add(b), a.wide.shl(count).add(b.wide).high.ne(0)]);
  }
  for (const type of [u32, i32]) {
    flagged(`s_min_${type.name}`, type, (a, b) => [a.min(b), a.lt(b)]);
    flagged(`s_max_${type.name}`, type, (a, b, { context }) => [
      a.max(b),
      context.target.features.has('maxPrefersFirst') ? a.ge(b) : a.gt(b),
    ]);
  }
  const abs = named('abs', (value: Int) => value.max(value.neg()));
  defineTested('s_abs_i32', i32, [i32], (a) => abs(a));
  defineTested('s_absdiff_i32', i32, [i32, i32], (a, b) => abs(a.sub(b)));
  define('s_add_nc_u64', u64, [u64, u64], (a, b) => a.add(b));
  define('s_sub_nc_u64', u64, [u64, u64], (a, b) => a.sub(b));
  define('s_mul_u64', u64, [u64, u64], (a, b) => a.mul(b));
}

/** The SOPK forms, whose other input is a 16-bit constant. */
function defineWithConstant(define: Define): void {
  const updating = (names: string, compute: (old: Int, constant: Int, step: Step) => Int): void => {
    define(names, accumulating(operation(i32, [i32], (old, step) => compute(old, step.read('simm', i16), step))));
  };
  define('s_movk_i32', (step) => step.write(i32, step.read('simm', i16)));
  updating('s_cmovk_i32', (old, constant, step) => step.scc.choose(constant, old));
  updating('s_mulk_i32', (old, constant) => old.mul(constant));
  updating('s_addk_i32 s_addk_co_i32', (old, constant, step) => {
    step.setScc(addOverflows(old, constant));
    return old.add(constant);
  });
}

function defineLogic(define: Define): void {
  const defineTested = tester(define);
  for (const type of [b32, b64]) {
    for (const [names, compute] of Object.entries(LOGIC)) {
      for (const name of names.split(' ')) {
        defineTested(`s_${name}_${type.name}`, type, [type, type], compute);
        define(`s_${name}_saveexec_${type.name}`, updatingExec(type, compute, 'old'));
        define(`s_${name}_wrexec_${type.name}`, updatingExec(type, compute, 'new'));
      }
    }
    defineTested(`s_not_${type.name}`, type, [type], (a) => a.not());
    const select = operation(type, [type, type], (a, b, step) => step.scc.choose(a, b));
    define(`s_cselect_${type.name}`, select);
    define(`s_cmov_${type.name}`, accumulating(select));
    defineTested(`s_lshl_${type.name}`, type, [type, u32], (a, count) => a.shl(count));
    defineTested(`s_lshr_${type.name}`, type, [type, u32], (a, count) => a.shr(count));
    defineTested(`s_bcnt0_i32_${type.name}`, i32, [type], (a) => countOnes(a.not()));
    defineTested(`s_bcnt1_i32_${type.name}`, i32, [type], (a) => countOnes(a));
    defineTested(`s_wqm_${type.name}`, type, [type], (a) => wholeQuads(a));
    defineTested(`s_quadmask_${type.name}`, type, [type], (a) => bitPerQuad(a));
    define(`s_bitcmp0_${type.name}`, (step) => step.setScc(step.read('src0', type).bit(step.read('src1', u32)).not()));
    define(`s_bitcmp1_${type.name}`, (step) => step.setScc(step.read('src0', type).bit(step.read('src1', u32))));
  }
  for (const type of [i32, i64]) {
    defineTested(`s_ashr_${type.name}`, type, [type, u32], (a, count) => a.shr(count));
  }
}

/** EXEC becomes `compute(src0, EXEC)`, and `sdst` gets its old or its new value. */
function updatingExec(type: IntType, compute: Binary, saved: 'old' | 'new'): Definition {
  return (step) => {
    const old = step.state(Scalar.execLo, 'EXEC', type === b64 ? 64 : 32);
    const exec = compute(step.read('src0', type), old);
    step.write(type, saved === 'old' ? old : exec);
    step.setState(Scalar.execLo, exec, 'EXEC');
    step.setScc(exec.ne(0));
  };
}

function defineFields(define: Define): void {
  const defineTested = tester(define);
  for (const type of [u32, i32, u64, i64]) {
    defineTested(`s_bfe_${type.name}`, type, [type, u32], (value, field) => {
      const [offset, width] = [field.field(0, Math.log2(type.bits)), field.field(16, 7)];
      const bits = extractBits(value, offset, width);
      return width.lt(type.bits).choose(bits, value.shr(offset)).shownAs(bits.formula);
    });
  }
  define('s_sext_i32_i8', i32, [i8], (a) => a);
  define('s_sext_i32_i16', i32, [i16], (a) => a);
  for (const [first, firstLow] of Object.entries({ l: 0, h: 16 })) {
    for (const [second, secondLow] of Object.entries({ l: 0, h: 16 })) {
      define(`s_pack_${first}${second}_b32_b16`, b32, [b32, b32], (a, b) =>
        pack(16, [a.field(firstLow, 16), b.field(secondLow, 16)]),
      );
    }
  }
  define('s_bitreplicate_b64_b32', b64, [b32], (a) =>
    pair(doubled(a.field(0, 16)), doubled(a.field(16, 16))).shownAs(apply('doubleEachBit', a)),
  );
}

/** Bit N tells whether any of the bits 4N to 4N + 3 is set. */
const bitPerQuad = named('bitPerQuad', (mask: Int): Int => {
  const quads = wholeQuads(mask);
  const bits = Array.from({ length: mask.width / 4 }, (_, quad) => quads.shr(3 * quad).and(1 << quad));
  return bits.reduce((a, b) => a.or(b));
});

/** Each of 16 bits twice. */
function doubled(half: Int): Int {
  const spread = [0x00ff_00ff, 0x0f0f_0f0f, 0x3333_3333, 0x5555_5555].reduce((bits, mask, level) => {
    return bits.or(bits.shl(8 >> level)).and(mask);
  }, half);
  return spread.mul(3);
}
