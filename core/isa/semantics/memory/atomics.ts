/** What each atomic makes of the value in memory, and the atomics of device memory. */
import type { Modifiers, OperandRole } from '../../instruction';
import type { Define, Definition } from '../definition';
import { atomic } from '../operands/access';
import type { Step } from '../step';
import {
  bf16,
  type DataType,
  f16,
  f32,
  f64,
  i32,
  i64,
  type IntType,
  type RulesOfFormat,
  u32,
  u64,
} from '../values/data-types';
import type { Float } from '../values/float';
import { DOUBLE } from '../values/float-format';
import { maxNumber, minNumber } from '../values/float-functions';
import { type Int, pack, pair } from '../values/int';
import { IEEE_RULES } from '../values/mode';
import { apply, type Value } from '../values/value';
import { type Addressing, delivered, type Place, type Region } from './addressing';
import { VECTOR_MEMORIES } from './transfers';

export interface AtomicOperation {
  /** Each is a stem and a type, as mnemonics have them from gfx11 on: `add_u32`. LDS puts `_rtn` between. */
  readonly names: readonly string[];
  /** Its name outside LDS until gfx10. */
  readonly oldName: string | undefined;
  readonly typeName: string;
  readonly bytes: number;
  /** Operations with one operand ignore `second`. */
  update(old: Int, data: Int, second: Int, rules: RulesOfFormat): Int;
}

export function atomicOperations(): AtomicOperation[] {
  return [
    ...integerOperations(u32, i32),
    ...integerOperations(u64, i64),
    ...floatOperations(f32),
    ...floatOperations(f64),
    ...[f16, bf16].map(packedAdd),
    typed(u32, 'csub_u32 sub_clamp_u32', 'csub', (old, data) => old.ge(data).choose(old.sub(data), 0)),
    typed(u32, 'cond_sub_u32', undefined, (old, data) => old.ge(data).choose(old.sub(data), old)),
    typed(u32, 'wrap_b32', undefined, (old, data, second) => old.ge(data).choose(old.sub(data), old.add(second))),
    // The low word is a ticket that lets the waves take turns.
    typed(u64, 'ordered_add_b64', undefined, (old, data) => {
      return old.low.eq(data.low).choose(pair(old.low.add(1), old.high.add(data.high)), old);
    }),
  ];
}

export function defineAtomics(define: Define): void {
  for (const operation of atomicOperations()) {
    for (const [space, addressing] of Object.entries(VECTOR_MEMORIES)) {
      define(atomicMnemonics(space, operation), deviceAtomic(addressing, operation));
    }
  }
}

export function atomicMnemonics(prefix: string, { names, oldName }: AtomicOperation): string {
  return (oldName === undefined ? names : [...names, oldName]).map((name) => `${prefix}_atomic_${name}`).join(' ');
}

/** Both operands lie in `data0`. Where there is no `vdst`, a cache bit asks for the old value in `data0`. */
export function deviceAtomic(addressing: Addressing, operation: AtomicOperation): Definition {
  return (step) => {
    const region = addressing(step);
    const count = operation.bytes / 4;
    const hasSecond = operation.names.some((name) => name.startsWith('cmpswap'));
    const data = wordsAsValue(step, 'data0', 0, count).shownAs(hasSecond ? 'data0[0]' : 'data0');
    const operands = hasSecond ? [data, wordsAsValue(step, 'data0', count, count).shownAs('data0[1]')] : [data];
    const flushes = !step.context.target.features.has('denormalFloatAtomics') && operation.names.includes('add_f32');
    const rules = { ...IEEE_RULES, flushesInputs: flushes, flushesResults: flushes };
    const old = applyAtomic(step, region, region.at(0, operation.bytes), operation, operands, () => rules);
    if (step.has('vdst')) returnOld(step, 'vdst', old);
    else if (returnsOldValue(step.instruction.modifiers)) returnOld(step, 'data0', old);
  };
}

/** Each generation has its own name for the cache bit that makes an atomic return. */
export function returnsOldValue({ glc = 0, sc0 = 0, th = 0 }: Modifiers): boolean {
  return ((glc | sc0 | th) & 1) === 1;
}

/** Gives the words that were in memory. */
export function applyAtomic(
  step: Step,
  { name }: Region,
  place: Place,
  operation: AtomicOperation,
  operands: readonly Int[],
  rules: RulesOfFormat,
): Int[] {
  const memory = `${name}[address].${operation.typeName}`;
  step.lines.push({ target: 'old', formula: memory });
  const old = atomic(step, place, operation.bytes, operands, (value, data = value, second = value) => {
    const updated = operation.update(value, data, second, rules);
    step.show(memory, updated);
    return updated;
  });
  return delivered(place, old);
}

export function returnOld(step: Step, role: OperandRole, words: readonly Int[]): void {
  step.setWords(role, words);
  if (words.length < step.registerCount(role)) step.usage.partialRoles.add(role);
  step.lines.push({ target: role, formula: 'old' });
}

/** LDS atomics take only the denormal rules from MODE, and not for f64. */
export function ldsRules(step: Step): RulesOfFormat {
  return (format) => {
    const { flushesInputs, flushesResults } = format === DOUBLE ? IEEE_RULES : step.rules(format);
    return { ...IEEE_RULES, flushesInputs, flushesResults };
  };
}

export function wordsAsValue(step: Step, role: OperandRole, start: number, count: number): Int {
  const low = step.word(role, start);
  return (count === 2 ? pair(low, step.word(role, start + 1)) : low).shownAs(role);
}

function typed<V extends Value>(
  type: DataType<V>,
  names: string,
  oldName: string | undefined,
  update: (old: V, data: V, second: V) => V,
): AtomicOperation {
  return {
    names: names.split(' '),
    oldName: oldName !== undefined && type.bits === 64 ? `${oldName}_x2` : oldName,
    typeName: type.name,
    bytes: type.bits / 8,
    update: (old, data, second, rules) => {
      return type.encode(update(type.decode(old, rules), type.decode(data, rules), type.decode(second, rules)));
    },
  };
}

function integerOperations(unsigned: IntType, signed: IntType): AtomicOperation[] {
  const [u, i, b] = [unsigned.name, signed.name, `b${unsigned.bits}`];
  return [
    typed(unsigned, `swap_${b} storexchg_${b} wrxchg_${b}`, 'swap', (_, data) => data),
    typed(unsigned, `cmpswap_${b} cmpstore_${b}`, 'cmpswap', (old, data, expected) =>
      old.eq(expected).choose(data, old),
    ),
    typed(unsigned, `cmpst_${b}`, undefined, (old, expected, data) => old.eq(expected).choose(data, old)),
    typed(unsigned, `add_${u}`, 'add', (old, data) => old.add(data)),
    typed(unsigned, `sub_${u}`, 'sub', (old, data) => old.sub(data)),
    typed(unsigned, `rsub_${u}`, undefined, (old, data) => data.sub(old)),
    typed(signed, `min_${i}`, 'smin', (old, data) => old.min(data)),
    typed(signed, `max_${i}`, 'smax', (old, data) => old.max(data)),
    typed(unsigned, `min_${u}`, 'umin', (old, data) => old.min(data)),
    typed(unsigned, `max_${u}`, 'umax', (old, data) => old.max(data)),
    typed(unsigned, `and_${b}`, 'and', (old, data) => old.and(data)),
    typed(unsigned, `or_${b}`, 'or', (old, data) => old.or(data)),
    typed(unsigned, `xor_${b}`, 'xor', (old, data) => old.xor(data)),
    typed(unsigned, `mskor_${b}`, undefined, (old, mask, data) => old.and(mask.not()).or(data)),
    typed(unsigned, `inc_${u}`, 'inc', (old, limit) => old.lt(limit).choose(old.add(1), 0)),
    typed(unsigned, `dec_${u}`, 'dec', (old, limit) => old.eq(0).or(old.gt(limit)).choose(limit, old.sub(1))),
  ];
}

function floatOperations(type: DataType<Float>): AtomicOperation[] {
  const f = type.name;
  return [
    typed(type, `add_${f}`, undefined, (old, data) => old.add(data)),
    typed(type, `min_${f} min_num_${f}`, 'fmin', (old, data) => minNumber(data, old)),
    typed(type, `max_${f} max_num_${f}`, 'fmax', (old, data) => maxNumber(data, old)),
    typed(type, `cmpswap_${f} cmpstore_${f}`, 'fcmpswap', (old, data, expected) => old.eq(expected).choose(data, old)),
    typed(type, `cmpst_${f}`, undefined, (old, expected, data) => old.eq(expected).choose(data, old)),
  ];
}

function packedAdd(type: DataType<Float>): AtomicOperation {
  return {
    names: [`pk_add_${type.name}`],
    oldName: undefined,
    typeName: `${type.name}x2`,
    bytes: 4,
    update(old, data, _, rules) {
      const sum = (low: number): Int =>
        type.encode(type.decode(old.shr(low), rules).add(type.decode(data.shr(low), rules)));
      return pack(16, [sum(0), sum(16)]).shownAs(apply('+', old, data));
    },
  };
}
