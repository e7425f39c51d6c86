/** The vocabulary in which hazard rules are written. */
import { Scalar } from '../../isa/registers';
import type { RegisterAccess } from '../../isa/semantics/accesses';
import { decodeHardwareRegister } from '../../isa/symbolic/hardware-registers';
import { immediateOf, type Kind, type Step, type Unit } from './step';

/** Two instructions that must not run close together. If both parties name registers, those must overlap. */
export interface Rule {
  /** The code is `hazard/` and this. */
  readonly name: string;
  readonly first: Party;
  readonly second: Party;
  /** How much must lie between them, in wait states unless `counts` says otherwise. */
  readonly needs: number;
  /** Lowers `needs` for one pair. `between` holds the instructions on the way from one to the other. */
  readonly needsFor?: (first: Step, second: Step, between: readonly Step[]) => number;
  /** What an instruction in between is worth. `Infinity` ends the hazard. */
  readonly counts?: (step: Step, first: Step) => number;
  /** The instruction that ends the hazard, where `s_nop` doesn't. */
  readonly remedy?: string;
  /** It only holds for a pair of SGPRs that a vector instruction has read before. */
  readonly afterVectorRead?: true;
  /** LLVM guards against it, but the manual doesn't ask for that and shipped kernels may not. */
  readonly onlyInLlvm?: true;
}

export interface Party {
  readonly is: KindTest;
  readonly when?: (step: Step) => boolean;
  readonly use?: { readonly verb: 'reads' | 'writes'; readonly of: AccessTest };
}

export type KindTest = (kind: Kind) => boolean;
export type AccessTest = (access: RegisterAccess, step: Step) => boolean;

export function reads(is: KindTest, of: AccessTest, when?: Party['when']): Party {
  return { is, when, use: { verb: 'reads', of } };
}

export function writes(is: KindTest, of: AccessTest, when?: Party['when']): Party {
  return { is, when, use: { verb: 'writes', of } };
}

export function issues(is: KindTest, when?: Party['when']): Party {
  return { is, when, use: undefined };
}

export function named(pattern: RegExp): KindTest {
  return ({ mnemonic }) => pattern.test(mnemonic);
}

export function inUnit(...units: Unit[]): KindTest {
  return ({ unit }) => units.includes(unit);
}

export const valu = inUnit('valu');
export const salu = inUnit('salu');
export const vectorMemory = inUnit('vmem', 'lds', 'export');
export const valuWithScalarResult: KindTest = (kind) => valu(kind) && kind.writesScalars;
export const transcendental: KindTest = (kind) => kind.isTranscendental;
export const setreg = named(/^s_setreg/);
export const getreg = named(/^s_getreg/);
export const cmpx = named(/^v_cmpx/);
export const permlane = named(/^v_permlane/);

/** VGPRs and AGPRs. */
export const vectors: AccessTest = ({ file }) => file === 'vector';
/** Also VCC, M0 and EXEC, named or not. */
export const scalars: AccessTest = ({ file, index }) => file === 'scalar' && index < Scalar.scc;
export const scalarOperands: AccessTest = (access, step) => access.role !== undefined && scalars(access, step);
export const exec = scalarsFrom(Scalar.execLo, Scalar.execHi);
export const vcc = scalarsFrom(Scalar.vccLo, Scalar.vccHi);
export const m0 = scalarsFrom(Scalar.m0, Scalar.m0);

/** The selector of `v_cndmask`, or a carry-in. */
export const laneMasks: AccessTest = ({ role }, { instruction }) =>
  instruction.operands.some((operand) => operand.role === role && operand.type === 'laneMask');

export function inRole(...roles: RegisterAccess['role'][]): AccessTest {
  return ({ role }) => roles.includes(role);
}

export function vectorsIn(...roles: RegisterAccess['role'][]): AccessTest {
  return ({ file, role }) => file === 'vector' && roles.includes(role);
}

export function hardwareRegisterOf(step: Step): number {
  return decodeHardwareRegister(immediateOf(step)).id;
}

/** Every instruction is one wait state, and `s_nop` repeats as its low four bits say. */
export function waitStatesOf(step: Step): number {
  return step.kind.mnemonic === 's_nop' ? (immediateOf(step) % LONGEST_NOP) + 1 : 1;
}

export const LONGEST_NOP = 16;

function scalarsFrom(first: number, last: number): AccessTest {
  return ({ file, index }) => file === 'scalar' && index >= first && index <= last;
}
