import { type Instruction, type Operand, type OperandRole, operandWithRole } from '../../instruction';
import type { Register } from '../../register-names';
import { Scalar } from '../../registers';
import type { Effect, EffectContext } from '../effect';
import type { RulesOfFormat } from '../values/data-types';
import { Int, int, pair } from '../values/int';
import { floatRules, isModeBitSet, ModeField } from '../values/mode';
import { type Bool, type Formula, primitiveOf, type Value } from '../values/value';
import { dppExchange, dppLeavesLanes, type Exchange } from './dpp';

/** A line of pseudo-code: an assignment, or a statement that stands alone. */
export interface Line {
  readonly target: Formula | undefined;
  readonly formula: Formula;
}

export type ControlFlow = 'next' | 'branch' | 'conditionalBranch' | 'call' | 'indirectJump' | 'end';

/** How a definition uses registers, beyond reading its sources and writing its destinations. */
export class Usage {
  readonly readRoles = new Set<OperandRole>();
  readonly writtenRoles = new Set<OperandRole>();
  /** Written, but some bits or lanes keep their value. */
  readonly partialRoles = new Set<OperandRole>();
  /** Scalar registers that no operand names. */
  readonly implicitReads = new Set<number>();
  readonly implicitWrites = new Set<number>();
  isIndexed = false;
  flow: ControlFlow = 'next';
}

/** Which bit of M0[15:12] switches on gfx9's index mode for an operand. */
const INDEX_MODE_BITS: Partial<Record<OperandRole, number>> = { src0: 12, src1: 13, src2: 14, vdst: 15 };
const VGPR_COUNT = 256;

/** One instruction's view of the wave's registers, word by word, and the record of what it does. */
export class Frame {
  readonly effects: Effect[] = [];
  readonly lines: Line[] = [];
  private indexOffsets: Partial<Record<OperandRole, Int>> | undefined;
  private activeLane: Bool | undefined;
  private dpp: Exchange | undefined;

  constructor(
    readonly instruction: Instruction,
    readonly context: EffectContext,
    readonly usage: Usage,
  ) {}

  readonly rules: RulesOfFormat = (format) => floatRules(this.context.mode, this.context.target, format);

  modifier(name: string): number {
    return this.instruction.modifiers[name] ?? 0;
  }

  /** Whether the instruction has this operand, and it is not `off`. */
  has(role: OperandRole): boolean {
    const operand = operandWithRole(this.instruction, role);
    return operand !== undefined && operand.value.kind !== 'off';
  }

  operand(role: OperandRole): Operand {
    const operand = operandWithRole(this.instruction, role);
    if (operand === undefined) throw new Error(`${this.instruction.mnemonic} has no ${role} operand`);
    return operand;
  }

  /** Adds `target = value` to the pseudo-code. Later lines call the value by that name. */
  show(target: Formula, value: Value): void {
    this.lines.push({ target, formula: value.formula });
  }

  /** Adds a line to the pseudo-code. */
  say(formula: Formula): void {
    this.lines.push({ target: undefined, formula });
  }

  /** One or two scalar registers that no operand names. */
  state(index: number, name: string, width: 32 | 64 = 32): Int {
    this.usage.implicitReads.add(index);
    const low = scalarRegister(index);
    return (width === 32 ? low : pair(low, this.state(index + 1, name))).shownAs(name);
  }

  /** With a `name`, the pseudo-code shows the assignment. */
  setState(index: number, value: Int, name?: string): void {
    value.words.forEach((word, offset) => {
      this.usage.implicitWrites.add(index + offset);
      this.effects.push({ kind: 'writeScalar', index: int(index + offset).primitive, value: word.primitive });
    });
    if (name !== undefined) this.show(name, value);
  }

  get exec(): Int {
    return this.state(Scalar.execLo, 'EXEC', this.context.waveSize);
  }

  get m0(): Int {
    return this.state(Scalar.m0, 'M0');
  }

  /** Whether EXEC has this lane's bit set. */
  get active(): Bool {
    this.activeLane ??= this.exec.ownBit;
    return this.activeLane;
  }

  /** Whether this lane writes its results: it is active, and DPP has not left it out. */
  get enabled(): Bool {
    return this.exchange === undefined ? this.active : this.active.and(this.exchange.writes);
  }

  get exchange(): Exchange | undefined {
    const { extension } = this.instruction;
    if (extension !== 'dpp16' && extension !== 'dpp8') return undefined;
    this.dpp ??= dppExchange(this.instruction, this.context.waveSize, this.active);
    return this.dpp;
  }

  /** From now on the operand stands for the register `offset` places further on. */
  indexBy(role: OperandRole, offset: Int): void {
    this.usage.isIndexed = true;
    this.indexOffsets = { ...this.indexOffsets, [role]: offset };
  }

  /** How many registers an operand names. */
  registerCount(role: OperandRole): number {
    const { value } = this.operand(role);
    return value.kind === 'vector' || value.kind === 'scalar' ? value.count : 0;
  }

  /** One register of an operand, with no modifier applied. Anything but a register gives 0. */
  word(role: OperandRole, position = 0): Int {
    this.usage.readRoles.add(role);
    return this.oldWord(role, position);
  }

  words(role: OperandRole): Int[] {
    return Array.from({ length: this.registerCount(role) }, (_, position) => this.word(role, position));
  }

  /** Writes one register of an operand; a vector register only in the lanes where `when` holds. */
  setWord(role: OperandRole, position: number, word: Int, when?: Bool): void {
    this.usage.writtenRoles.add(role);
    const { value } = this.operand(role);
    if (value.kind !== 'vector' && value.kind !== 'scalar') return;
    const { index, inRange } = this.locate(role, value, position);
    if (value.kind === 'scalar') {
      const written = inRange?.choose(word, this.oldWord(role, position)) ?? word;
      this.effects.push({ kind: 'writeScalar', index: index.primitive, value: written.primitive });
      return;
    }
    const { extension, modifiers } = this.instruction;
    if (extension === 'dpp16' && dppLeavesLanes(modifiers, this.context.waveSize)) this.usage.partialRoles.add(role);
    const lanes = when ?? this.enabled;
    const { primitive } = inRange?.and(lanes) ?? lanes;
    this.effects.push({ kind: 'writeVector', index: index.primitive, value: word.primitive, when: primitive });
  }

  setWords(role: OperandRole, words: readonly Int[], when?: Bool): void {
    words.forEach((word, position) => {
      this.setWord(role, position, word, when);
    });
  }

  /** Writes `width` bits from bit `low` of a register, and keeps the others. */
  setField(role: OperandRole, position: number, low: number, width: number, value: Int): void {
    this.usage.partialRoles.add(role);
    this.setWord(role, position, this.oldWord(role, position).withField(low, width, value));
  }

  private oldWord(role: OperandRole, position: number): Int {
    const { value } = this.operand(role);
    if (value.kind !== 'vector' && value.kind !== 'scalar') return int(0).shownAs(role);
    return new Int(primitiveOf(value.kind, 'i32', this.locate(role, value, position).index), role);
  }

  /** An index that leaves the register file reads the file's first registers, and writes nothing. */
  private locate(role: OperandRole, register: Register, position: number): { index: Int; inRange?: Bool } {
    const offset = this.indexOffsets?.[role] ?? this.indexModeOffset(role, register);
    if (offset === undefined) return { index: int(register.index + position) };
    const inRange = offset.le(Math.max(0, fileEnd(register) - register.index - register.count));
    return { index: inRange.choose(offset.add(register.index), 0).add(position), inRange };
  }

  private indexModeOffset(role: OperandRole, register: Register): Int | undefined {
    const { mode, target } = this.context;
    if (!isModeBitSet(mode, ModeField.gprIndexing) || target.generation !== 'gfx9') return undefined;
    const bit = INDEX_MODE_BITS[role];
    const isVectorAlu = register.kind === 'vector' && this.instruction.mnemonic.startsWith('v_');
    return bit !== undefined && isVectorAlu ? this.m0.bit(bit).choose(this.m0.field(0, 8), 0) : undefined;
  }
}

/** A scalar register, with no note that the instruction reads it. */
export function scalarRegister(index: Int | number): Int {
  return new Int(primitiveOf('scalar', 'i32', typeof index === 'number' ? int(index) : index), 'sgpr');
}

/** Indexing can't leave the VGPRs, the AGPRs, the SGPRs with VCC, or the trap temporaries. */
function fileEnd({ kind, index }: Register): number {
  if (kind === 'vector') return index - (index % VGPR_COUNT) + VGPR_COUNT;
  return index < Scalar.ttmp0 ? Scalar.ttmp0 : Scalar.m0;
}
