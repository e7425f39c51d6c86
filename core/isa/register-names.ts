/** The names of registers, in both directions. */
import { memoize } from '../support/memoize';
import type { OperandValue, SpecialOperand } from './instruction';
import { FIRST_AGPR, Scalar } from './registers';
import type { Target } from './target';

export type Register = Extract<OperandValue, { kind: 'vector' | 'scalar' }>;

export type NamedRegister = Register | Extract<OperandValue, { kind: 'special' }>;

export type RegisterFile = 'v' | 'a' | 'acc' | 's' | 'ttmp';

const TRAP_REGISTER_COUNT = 16;
const REGISTERS_PER_VECTOR_FILE = 256;

/** Each also has a `_lo` and a `_hi`. The first two are ordinary SGPRs on targets that have more than 102. */
const PAIRS = new Map<string, number>([
  ['flat_scratch', Scalar.flatScratchLo],
  ['xnack_mask', Scalar.xnackMaskLo],
  ['vcc', Scalar.vccLo],
  ['exec', Scalar.execLo],
]);

const STATE_OPERANDS: readonly SpecialOperand[] = [
  'src_scc',
  'src_vccz',
  'src_execz',
  'src_shared_base',
  'src_shared_limit',
  'src_private_base',
  'src_private_limit',
  'src_pops_exiting_wave_id',
  'src_lds_direct',
];

const NAMED = new Map<string, NamedRegister>([
  ['m0', { kind: 'scalar', index: Scalar.m0, count: 1 }],
  ['null', { kind: 'special', name: 'null' }],
]);
for (const [name, index] of PAIRS) {
  NAMED.set(name, { kind: 'scalar', index, count: 2 });
  NAMED.set(`${name}_lo`, { kind: 'scalar', index, count: 1 });
  NAMED.set(`${name}_hi`, { kind: 'scalar', index: index + 1, count: 1 });
}
for (const name of STATE_OPERANDS) {
  NAMED.set(name, { kind: 'special', name });
  NAMED.set(name.replace('src_', ''), { kind: 'special', name });
}

export function isRegisterFile(name: string): name is RegisterFile {
  return name === 'v' || name === 's' || name === 'a' || name === 'acc' || name === 'ttmp';
}

/** Names already read. Only those of real registers are kept, so bad input can't make it grow. */
const registersReadOn = memoize((_target: Target) => new Map<string, NamedRegister>());

/** The register that a word such as `vcc`, `exec_lo`, `null`, `v3` or `ttmp2` names, if the target has it. */
export function namedRegister(name: string, target: Target): NamedRegister | undefined {
  const register = readRegisterName(name, target);
  return typeof register === 'string' ? undefined : register;
}

/** Like `namedRegister`, but for a register that the target lacks it returns the reason. */
export function readRegisterName(name: string, target: Target): NamedRegister | string | undefined {
  const known = registersReadOn(target);
  const earlier = known.get(name);
  if (earlier !== undefined) return earlier;
  const register = parseRegisterName(name, target);
  if (typeof register === 'object') known.set(name, register);
  return register;
}

function parseRegisterName(name: string, target: Target): NamedRegister | string | undefined {
  const [, file, number] = /^(v|s|a|acc|ttmp)(\d+)$/.exec(name) ?? [];
  if (file !== undefined && isRegisterFile(file)) return registerRange(file, Number(number), 1, target);
  const named = NAMED.get(name);
  if (named?.kind === 'scalar' && named.index < target.limits.sgprs) return `${target.name} has no operand ${name}`;
  return named;
}

/** `count` registers of a file from number `first` on, or the reason why the target has no such registers. */
export function registerRange(file: RegisterFile, first: number, count: number, target: Target): Register | string {
  const isAgpr = file === 'a' || file === 'acc';
  if (isAgpr && !target.features.has('agprs')) return `${target.name} has no accumulation registers`;
  const size = file === 's' ? target.limits.sgprs : file === 'ttmp' ? TRAP_REGISTER_COUNT : REGISTERS_PER_VECTOR_FILE;
  if (first < 0 || first + count > size) {
    return `${printRange(file, first, count)} is out of range: ${target.name} has ${file}0 to ${file}${size - 1}`;
  }
  if (file === 's' || file === 'ttmp') {
    return { kind: 'scalar', index: first + (file === 's' ? 0 : Scalar.ttmp0), count };
  }
  return { kind: 'vector', index: first + (isAgpr ? FIRST_AGPR : 0), count };
}

/** SP3's `r[k]`: the register `k` places after `r`, however many registers `r` itself has. */
export function registersAfter(base: Register, first: number, count: number, target: Target): Register | string {
  const [file, start] = fileOf(base, target) ?? [];
  if (file !== undefined && start !== undefined) return registerRange(file, base.index - start + first, count, target);
  const register = { ...base, index: base.index + first, count };
  const isInPair = register.index >> 1 === base.index >> 1 && (base.index !== Scalar.m0 || first === 0);
  if (isInPair && registerExists(register, target)) return register;
  return `${printRegister(base, target)} has no register number ${first < 0 ? first : first + count - 1}`;
}

/** Whether all of a tuple lies in one register file. */
export function registerExists({ kind, index, count }: Register, target: Target): boolean {
  if (index < 0) return false;
  if (kind === 'vector') return (index % REGISTERS_PER_VECTOR_FILE) + count <= REGISTERS_PER_VECTOR_FILE;
  if (index < target.limits.sgprs) return index + count <= target.limits.sgprs;
  if (isTrapRegister(index)) return index + count <= Scalar.ttmp0 + TRAP_REGISTER_COUNT;
  return count === 1 || (count === 2 && index % 2 === 0 && index !== Scalar.m0);
}

export function printRegister(register: Register, target: Target): string {
  const { index, count } = register;
  if (register.kind === 'vector') {
    const half = register.half === undefined ? '' : register.half === 'low' ? '.l' : '.h';
    return (index < FIRST_AGPR ? printRange('v', index, count) : printRange('a', index - FIRST_AGPR, count)) + half;
  }
  if (isTrapRegister(index)) return printRange('ttmp', index - Scalar.ttmp0, count);
  if (index >= target.limits.sgprs) {
    for (const [name, named] of NAMED) {
      if (named.kind === 'scalar' && named.index === index && named.count === count) return name;
    }
  }
  return printRange('s', index, count);
}

function isTrapRegister(index: number): boolean {
  return index >= Scalar.ttmp0 && index < Scalar.ttmp0 + TRAP_REGISTER_COUNT;
}

function printRange(file: string, first: number, count: number): string {
  return count === 1 ? `${file}${first}` : `${file}[${first}:${first + count - 1}]`;
}

/** The numbered file that holds a register, and where that file starts. */
function fileOf({ kind, index }: Register, target: Target): [RegisterFile, number] | undefined {
  if (kind === 'vector') return index < FIRST_AGPR ? ['v', 0] : ['acc', FIRST_AGPR];
  if (index < target.limits.sgprs) return ['s', 0];
  return isTrapRegister(index) ? ['ttmp', Scalar.ttmp0] : undefined;
}
