/** The `registers` of a launch. */
import { namedRegister } from '../isa/register-names';
import { Scalar as ScalarRegister } from '../isa/registers';
import type { Machine } from '../isa/target';
import { wordsOf, writeInteger } from '../object/bytes';
import type { RegisterSetting } from '../simulator/request';
import { UsageError } from '../support/errors';
import { countOf } from '../support/wording';
import type { RegisterValue } from './schema';
import { type BufferAddresses, encodeElements, encodeTypedValue, isAddress, parseInteger } from './data/values';

/** Numbered as in isa/registers.ts. */
export interface RegisterRange {
  readonly kind: 'scalar' | 'vector';
  readonly index: number;
  readonly count: number;
}

const WORKGROUP_IDS = ['blockIdx.x', 'blockIdx.y', 'blockIdx.z'];

/** State that no instruction names as an operand. */
const STATE_REGISTERS = new Map([
  ['scc', ScalarRegister.scc],
  ['mode', ScalarRegister.mode],
]);

/** Reads `s4`, `s[0:1]`, `v[2]`, `exec`, `mode` and the like. */
export function findRegisters(text: string, { target, waveSize }: Machine): RegisterRange | undefined {
  const name = text.replaceAll(/\s/g, '').toLowerCase();
  const state = STATE_REGISTERS.get(name);
  if (state !== undefined) return { kind: 'scalar', index: state, count: 1 };
  const single = (name: string): RegisterRange | undefined => {
    const register = namedRegister(name, target);
    return register?.kind === 'scalar' || register?.kind === 'vector' ? register : undefined;
  };
  if (waveSize === 32 && (name === 'exec' || name === 'vcc')) return single(`${name}_lo`);
  const [, file, from, to = from] = /^([a-z]+)\[(\d+)(?::(\d+))?\]$/.exec(name) ?? [];
  if (file === undefined) return single(name);
  const [first, last] = [single(`${file}${from}`), single(`${file}${to}`)];
  if (first === undefined || last === undefined || last.index < first.index) return undefined;
  return { ...first, count: last.index - first.index + 1 };
}

export function parseRegisterSettings(
  registers: Readonly<Record<string, RegisterValue>>,
  machine: Machine,
  addresses: BufferAddresses,
): RegisterSetting[] {
  return Object.entries(registers).flatMap(([name, value]) => {
    const where = `registers.${name}`;
    const range = findRegisters(name, machine);
    if (range === undefined) throw new UsageError(`${where}: ${machine.target.name} has no such register`);
    return (range.kind === 'scalar' ? scalarSettings : vectorSettings)(range, value, addresses, where);
  });
}

function scalarSettings(
  { index, count }: RegisterRange,
  value: RegisterValue,
  addresses: BufferAddresses,
  where: string,
): RegisterSetting[] {
  const axis = WORKGROUP_IDS.findIndex((id) => id === value);
  if (axis >= 0 && count === 1) return [{ kind: 'workgroupId', index, axis }];
  const words = [...wordsFor(count, value, addresses, where)];
  if (index === ScalarRegister.scc && words.some((word) => word > 1)) throw new UsageError(`${where}: expected 0 or 1`);
  return words.map((word, offset) => ({ kind: 'scalar', index: index + offset, value: word }));
}

/** A list has a value for each work-item in turn, and those past its end get zero. */
function vectorSettings(
  { index, count }: RegisterRange,
  value: RegisterValue,
  addresses: BufferAddresses,
  where: string,
): RegisterSetting[] {
  const isList = Array.isArray(value);
  const rows = isList
    ? value.map((item, workItem) => wordsFor(count, item, addresses, `${where}[${workItem}]`))
    : [wordsFor(count, value, addresses, where)];
  return Array.from({ length: count }, (_, offset) => ({
    kind: 'vector',
    index: index + offset,
    valueOf: (workItem) => rows[isList ? workItem : 0]?.[offset] ?? 0,
  }));
}

function wordsFor(count: number, value: RegisterValue, addresses: BufferAddresses, where: string): Uint32Array {
  const bytes = new Uint8Array(count * 4);
  if (typeof value !== 'object' && !isAddress(value)) {
    writeInteger(bytes, 0, bytes.length, parseInteger(value, bytes.length, where));
    return wordsOf(bytes);
  }
  const isTyped = typeof value === 'object' && !Array.isArray(value);
  const given = isTyped
    ? encodeTypedValue(value, addresses, where).bytes
    : encodeElements('u32', value, addresses, where);
  const needed = Math.ceil(given.length / 4);
  if (needed !== count) throw new UsageError(`${where}: the value fills ${countOf(needed, 'register')}, not ${count}`);
  bytes.set(given);
  return wordsOf(bytes);
}
