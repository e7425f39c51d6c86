/** What an instruction reads and writes, and where it leads: the facts that the analyses work from. */
import { memoize } from '../../support/memoize';
import type { Instruction, Operand, OperandRole } from '../instruction';
import { Scalar } from '../registers';
import type { Machine, Target, WaveSize } from '../target';
import { stepThrough } from './definitions';
import { returnsOldValue } from './memory/atomics';
import { dppLeavesLanes } from './operands/dpp';
import { type ControlFlow, Usage } from './operands/frame';
import { sdwaField, Unused } from './operands/sdwa';
import { neutralContext, type Step } from './step';

export type { ControlFlow };

export interface Accesses {
  readonly reads: readonly RegisterAccess[];
  readonly writes: readonly RegisterAccess[];
  readonly flow: ControlFlow;
  readonly memory: MemoryUse | undefined;
  /** M0 takes part in register numbers, so the instruction may read or write registers that are not listed. */
  readonly indexed: boolean;
}

export interface RegisterAccess {
  readonly file: 'scalar' | 'vector';
  /** Numbered as in registers.ts. */
  readonly index: number;
  readonly count: number;
  /** Undefined for EXEC, VCC, SCC, M0 and MODE where no operand names them. */
  readonly role: OperandRole | undefined;
  /** Of a write: some bits, or some lanes even under a full EXEC, keep their value. It is not listed as a read. */
  readonly partial: boolean;
}

export interface MemoryUse {
  readonly kind: 'load' | 'store' | 'atomic';
  readonly space: 'scalar' | 'lds' | 'buffer' | 'global' | 'flat' | 'scratch' | 'image';
}

/** What all instructions of one form have in common, whichever registers they name. */
interface Pattern {
  readonly usage: Usage;
  readonly implicitReads: readonly RegisterAccess[];
  readonly implicitWrites: readonly RegisterAccess[];
  readonly memory: MemoryUse | undefined;
}

const SPACES_BY_PREFIX: Partial<Record<string, MemoryUse['space']>> = {
  s: 'scalar',
  ds: 'lds',
  lds: 'lds',
  buffer: 'buffer',
  tbuffer: 'buffer',
  global: 'global',
  flat: 'flat',
  scratch: 'scratch',
  image: 'image',
};

/** The immediates of these decide which state they touch, or whether they end the wave. */
const DEPENDS_ON_IMMEDIATE = /^s_(getreg|setreg|setkill)/;

/** By target, then by mnemonic, then by `formOf`. */
const patternsOn = memoize(
  (_target: Target) => new Map<string, { keepsImmediate: boolean; forms: Map<number, Pattern> }>(),
);

/** Both halves of a VOPD pair together. An accumulating destination is both read and written. */
export function accessesOf(instruction: Instruction, machine: Machine): Accesses {
  const reads: RegisterAccess[] = [];
  const writes: RegisterAccess[] = [];
  const { usage, memory } = collect(instruction, machine, reads, writes);
  if (instruction.dual !== undefined) collect(instruction.dual, machine, reads, writes);
  return { reads, writes, flow: usage.flow, memory, indexed: usage.isIndexed };
}

function collect(
  instruction: Instruction,
  machine: Machine,
  reads: RegisterAccess[],
  writes: RegisterAccess[],
): Pattern {
  const pattern = patternOf(instruction, machine);
  const { readRoles, writtenRoles, partialRoles } = pattern.usage;
  for (const operand of instruction.operands) {
    const { role } = operand;
    const isDestination = role === 'vdst' || role === 'sdst';
    if (!isDestination || readRoles.has(role)) addRegisters(reads, operand, false, machine);
    if (isDestination || writtenRoles.has(role)) addRegisters(writes, operand, partialRoles.has(role), machine);
  }
  for (const access of pattern.implicitReads) reads.push(access);
  for (const access of pattern.implicitWrites) writes.push(access);
  return pattern;
}

function addRegisters(list: RegisterAccess[], { role, value }: Operand, partial: boolean, machine: Machine): void {
  if (value.kind === 'vector' || value.kind === 'scalar') {
    list.push({ file: value.kind, index: value.index, count: value.count, role, partial });
  } else if (value.kind === 'vectorList') {
    for (const { index, count } of value.registers) list.push({ file: 'vector', index, count, role, partial });
  } else if (value.kind === 'special') {
    const scalar = (index: number, count: number): number => list.push({ file: 'scalar', index, count, role, partial });
    if (value.name === 'src_scc') scalar(Scalar.scc, 1);
    if (value.name === 'src_vccz') scalar(Scalar.vccLo, machine.waveSize / 32);
    if (value.name === 'src_execz') scalar(Scalar.execLo, machine.waveSize / 32);
    if (value.name === 'src_lds_direct') scalar(Scalar.m0, 1);
  }
}

function patternOf(instruction: Instruction, machine: Machine): Pattern {
  const byMnemonic = patternsOn(machine.target);
  let known = byMnemonic.get(instruction.mnemonic);
  if (known === undefined) {
    known = { keepsImmediate: DEPENDS_ON_IMMEDIATE.test(instruction.mnemonic), forms: new Map() };
    byMnemonic.set(instruction.mnemonic, known);
  }
  const immediate = known.keepsImmediate ? (instruction.words[0] ?? 0) & 0xffff : 0;
  const form = (immediate << 12) | formOf(instruction, machine);
  let pattern = known.forms.get(form);
  if (pattern === undefined) {
    pattern = derivePattern(instruction, machine);
    known.forms.set(form, pattern);
  }
  return pattern;
}

/** A number that differs between instructions of one mnemonic whose use of registers may differ. */
function formOf(instruction: Instruction, { waveSize, sramecc }: Machine): number {
  const { operands, modifiers, extension } = instruction;
  let form = operands.length & 7;
  form = withTrait(form, waveSize === 64);
  form = withTrait(form, sramecc === true);
  form = withTrait(form, sramecc === false);
  form = withTrait(form, returnsOldValue(modifiers));
  form = withTrait(form, Boolean(modifiers.lds));
  form = withTrait(form, Boolean(modifiers.gds));
  form = withTrait(form, Boolean((modifiers.op_sel ?? 0) & 8));
  form = withTrait(form, extension === 'sdwa');
  return withTrait(form, extension !== undefined && leavesSomeOfResult(instruction, waveSize));
}

function withTrait(form: number, trait: boolean): number {
  return (form << 1) | Number(trait);
}

function leavesSomeOfResult(instruction: Instruction, waveSize: WaveSize): boolean {
  const { extension, modifiers } = instruction;
  if (extension === 'dpp16') return dppLeavesLanes(modifiers, waveSize);
  return modifiers.dst_unused === Unused.preserve && sdwaField(instruction, 'vdst') !== undefined;
}

function derivePattern(instruction: Instruction, machine: Machine): Pattern {
  const step = stepThrough(withPlainSources(instruction), neutralContext(machine), new Usage());
  const usage = step?.usage ?? usageFromRoles(instruction);
  const isOpaque = step === undefined || step.effects.some((effect) => effect.kind === 'host');
  if (isOpaque && !instruction.mnemonic.startsWith('s_')) {
    usage.implicitReads.add(Scalar.execLo);
    if (machine.waveSize === 64) usage.implicitReads.add(Scalar.execHi);
  }
  const space = SPACES_BY_PREFIX[instruction.mnemonic.split('_')[0] ?? ''];
  const kind = isOpaque ? memoryKindFromName(instruction, step) : memoryKindOf(step);
  return {
    usage,
    implicitReads: implicitAccesses(usage.implicitReads),
    implicitWrites: implicitAccesses(usage.implicitWrites),
    memory: space === undefined || kind === undefined ? undefined : { kind, space },
  };
}

/** LDS direct reads M0, which must not enter the pattern that other sources share. */
function withPlainSources(instruction: Instruction): Instruction {
  const operands = instruction.operands.map((operand): Operand => {
    return operand.value.kind === 'special' ? { ...operand, value: { kind: 'special', name: 'null' } } : operand;
  });
  return { ...instruction, operands };
}

/** For images, interpolation and GDS, which have no definition. */
function usageFromRoles({ mnemonic, format, modifiers }: Instruction): Usage {
  const usage = new Usage();
  if (mnemonic.startsWith('image_atomic') && returnsOldValue(modifiers)) usage.writtenRoles.add('data0');
  if (mnemonic === 'v_interp_p2_f32' && format !== 'VINTERP') usage.readRoles.add('vdst');
  if (mnemonic.startsWith('ds_bvh_stack')) usage.writtenRoles.add('vaddr');
  if (modifiers.gds || mnemonic.endsWith('_param_load')) usage.implicitReads.add(Scalar.m0);
  return usage;
}

/** A move between LDS and another memory is named for what it does to the other. */
function memoryKindOf({ effects }: Step): MemoryUse['kind'] | undefined {
  const outsideLds = effects.filter((effect) => 'space' in effect && effect.space !== 'lds');
  const decisive = outsideLds.length > 0 ? outsideLds : effects;
  return (['atomic', 'load', 'store'] as const).find((kind) => decisive.some((effect) => effect.kind === kind));
}

function memoryKindFromName({ mnemonic }: Instruction, step: Step | undefined): MemoryUse['kind'] | undefined {
  if (/_(store|write)/.test(mnemonic)) return 'store';
  if (/_(load|read)/.test(mnemonic)) return 'load';
  if (step !== undefined) return undefined;
  return mnemonic.startsWith('image_') && !mnemonic.includes('atomic') ? 'load' : 'atomic';
}

/** Leaves out the clock and the like, and joins the halves of EXEC and of VCC. */
function implicitAccesses(indexes: ReadonlySet<number>): RegisterAccess[] {
  const isPairAt = (index: number): boolean => {
    return (index === Scalar.execLo || index === Scalar.vccLo) && indexes.has(index) && indexes.has(index + 1);
  };
  return [...indexes]
    .filter((index) => index <= Scalar.mode && !isPairAt(index - 1))
    .map((index) => ({ file: 'scalar', index, count: isPairAt(index) ? 2 : 1, role: undefined, partial: false }));
}
