/** Registers as values. */
import { isRegisterFile, readRegisterName, registerRange } from '../../isa/register-names';
import { FIRST_AGPR, Scalar } from '../../isa/registers';
import type { Machine } from '../../isa/target';
import { UserError } from '../../support/errors';
import { memoizeWeakly } from '../../support/memoize';
import { type Location, load, type NumberValue, type Storage, type Value } from '../expression/value';
import type { Code } from '../program/code';

export interface Registers {
  readonly file: 'scalar' | 'vector';
  /** Numbered as in isa/registers.ts. */
  readonly index: number;
  readonly count: number;
  readonly role: NumberValue['role'];
}

/** One more than the highest number in each file that the code names. */
export interface RegisterUse {
  readonly vgprs: number;
  readonly agprs: number;
  readonly sgprs: number;
  readonly ttmps: ReadonlySet<number>;
}

const TTMP_COUNT = 16;

const knownOn = memoizeWeakly<Machine, Map<string, Registers | undefined>>(() => new Map());

/** Conditions ask for the same few names millions of times. */
export function findRegister(name: string, machine: Machine): Registers | undefined {
  const known = knownOn(machine);
  if (!known.has(name)) known.set(name, parseRegister(name.replace(/^\$/, '').toLowerCase(), machine));
  return known.get(name);
}

/** Undefined if the prefix names no register file. */
export function findRegisterRange(
  prefix: string,
  first: number,
  last: number,
  machine: Machine,
): Registers | undefined {
  const file = prefix.replace(/^\$/, '').toLowerCase();
  if (!isRegisterFile(file)) return undefined;
  const range = registerRange(file, first, last - first + 1, machine.target);
  if (typeof range === 'string') throw new UserError(range);
  return { file: range.kind, index: range.index, count: range.count, role: 'register' };
}

export function valueOfRegisters(storage: Storage, registers: Registers, lane: number | undefined): Value {
  const { file, index, count, role } = registers;
  const location: Location = { space: file, address: BigInt(index * 4), lane };
  if (count > 2) return { kind: 'array', type: 'u32', length: count, location, role: 'register' };
  return load(storage, count === 1 ? 'u32' : 'u64', location, role);
}

export function registerUseOf({ lines, machine }: Code): RegisterUse {
  const use = { vgprs: 0, agprs: 0, sgprs: 0, ttmps: new Set<number>() };
  for (const instruction of new Set(lines.map((line) => line.instruction))) {
    for (const { value } of [...(instruction?.operands ?? []), ...(instruction?.dual?.operands ?? [])]) {
      if (value.kind !== 'vector' && value.kind !== 'scalar') continue;
      const end = value.index + value.count;
      if (value.kind === 'vector' && end > FIRST_AGPR) use.agprs = Math.max(use.agprs, end - FIRST_AGPR);
      else if (value.kind === 'vector') use.vgprs = Math.max(use.vgprs, end);
      else if (end <= machine.target.limits.sgprs) use.sgprs = Math.max(use.sgprs, end);
      else if (value.index >= Scalar.ttmp0 && end <= Scalar.ttmp0 + TTMP_COUNT) {
        for (let index = value.index; index < end; index++) use.ttmps.add(index - Scalar.ttmp0);
      }
    }
  }
  return use;
}

function parseRegister(name: string, { target, waveSize }: Machine): Registers | undefined {
  switch (name) {
    case 'exec':
      return { file: 'scalar', index: Scalar.execLo, count: waveSize / 32, role: 'laneMask' };
    case 'vcc':
      return { file: 'scalar', index: Scalar.vccLo, count: waveSize / 32, role: 'laneMask' };
    case 'scc':
    case 'src_scc':
      return { file: 'scalar', index: Scalar.scc, count: 1, role: undefined };
    case 'mode':
      return { file: 'scalar', index: Scalar.mode, count: 1, role: 'bits' };
  }
  const register = readRegisterName(name, target);
  if (typeof register === 'string') throw new UserError(register);
  if (register?.kind !== 'scalar' && register?.kind !== 'vector') return undefined;
  const isMask = register.kind === 'scalar' && (register.index === Scalar.execLo || register.index === Scalar.vccLo);
  return { file: register.kind, index: register.index, count: register.count, role: isMask ? 'laneMask' : 'register' };
}
