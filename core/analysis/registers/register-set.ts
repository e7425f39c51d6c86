import type { Operand } from '../../isa/instruction';
import { FIRST_AGPR, SCALAR_REGISTER_COUNT, Scalar, VECTOR_REGISTER_COUNT } from '../../isa/registers';
import type { Target } from '../../isa/target';

/** One number for any 32-bit register: the vector registers come first, then the scalar ones. */
export type Slot = number;

export const FIRST_SCALAR_SLOT = VECTOR_REGISTER_COUNT;
export const SLOT_COUNT = FIRST_SCALAR_SLOT + SCALAR_REGISTER_COUNT;

export interface RegisterRange {
  readonly file: 'scalar' | 'vector';
  readonly index: number;
  readonly count: number;
}

export interface RegisterCounts {
  readonly vgprs: number;
  readonly agprs: number;
  /** Numbered SGPRs only: VCC, EXEC and the like are left out. */
  readonly sgprs: number;
}

/** The slots of one kind of register: `first` up to, but not including, `end`. */
export interface SlotSpan {
  readonly first: Slot;
  readonly end: Slot;
}

export const NO_SLOTS: readonly Slot[] = [];
export const EXEC_SLOTS: readonly Slot[] = [FIRST_SCALAR_SLOT + Scalar.execLo, FIRST_SCALAR_SLOT + Scalar.execHi];

export const VGPR_SLOTS: SlotSpan = { first: 0, end: FIRST_AGPR };
export const AGPR_SLOTS: SlotSpan = { first: FIRST_AGPR, end: FIRST_SCALAR_SLOT };

export function sgprSlots(target: Target): SlotSpan {
  return { first: FIRST_SCALAR_SLOT, end: FIRST_SCALAR_SLOT + target.limits.sgprs };
}

export function slotsOf(registers: RegisterRange): Slot[] {
  return slotsOfAll([registers]);
}

export function slotsOfAll(ranges: readonly RegisterRange[]): Slot[] {
  const slots = [];
  for (const { file, index, count } of ranges) {
    const first = file === 'scalar' ? FIRST_SCALAR_SLOT + index : index;
    for (let slot = first; slot < first + count; slot++) slots.push(slot);
  }
  // An array that has grown has room to spare, and most of these are kept.
  return slots.slice();
}

/** The one register that a slot stands for. */
export function registerIn(slot: Slot): RegisterRange {
  const isScalar = slot >= FIRST_SCALAR_SLOT;
  return { file: isScalar ? 'scalar' : 'vector', index: isScalar ? slot - FIRST_SCALAR_SLOT : slot, count: 1 };
}

export function overlap(one: RegisterRange, other: RegisterRange): boolean {
  return one.file === other.file && one.index < other.index + other.count && other.index < one.index + one.count;
}

/** The registers that an operand names, if it names any. */
export function registersOf({ value }: Operand): RegisterRange[] {
  if (value.kind === 'vectorList') return value.registers.map(({ index, count }) => ({ file: 'vector', index, count }));
  const isRegister = value.kind === 'vector' || value.kind === 'scalar';
  return isRegister ? [{ file: value.kind, index: value.index, count: value.count }] : [];
}

const WORD_COUNT = Math.ceil(SLOT_COUNT / 32);
const NO_WORDS = Array.from({ length: WORD_COUNT }, () => 0);

/** A set of registers, a bit for each. A plain array of words is much cheaper to create than a typed one. */
export class RegisterSet {
  private constructor(private readonly words: number[]) {}

  static of(slots: readonly Slot[] = []): RegisterSet {
    const set = new RegisterSet(NO_WORDS.slice());
    for (const slot of slots) set.add(slot);
    return set;
  }

  static spanning({ first, end }: SlotSpan): RegisterSet {
    const set = RegisterSet.of();
    for (let slot = first; slot < end; slot++) set.add(slot);
    return set;
  }

  copy(): RegisterSet {
    return new RegisterSet(this.words.slice());
  }

  has(slot: Slot): boolean {
    return ((this.words[slot >> 5] ?? 0) & (1 << slot)) !== 0;
  }

  add(slot: Slot): void {
    this.words[slot >> 5] = (this.words[slot >> 5] ?? 0) | (1 << slot);
  }

  delete(slot: Slot): void {
    this.words[slot >> 5] = (this.words[slot >> 5] ?? 0) & ~(1 << slot);
  }

  /** Says whether the set grew. */
  addAll({ words: others }: RegisterSet): boolean {
    const { words } = this;
    let grew = false;
    for (let index = 0; index < WORD_COUNT; index++) {
      const word = words[index] ?? 0;
      const joined = word | (others[index] ?? 0);
      if (joined === word) continue;
      words[index] = joined;
      grew = true;
    }
    return grew;
  }

  deleteAll({ words: others }: RegisterSet): this {
    const { words } = this;
    for (let index = 0; index < WORD_COUNT; index++) words[index] = (words[index] ?? 0) & ~(others[index] ?? 0);
    return this;
  }

  keepOnly({ words: others }: RegisterSet): this {
    const { words } = this;
    for (let index = 0; index < WORD_COUNT; index++) words[index] = (words[index] ?? 0) & (others[index] ?? 0);
    return this;
  }

  equals(other: RegisterSet): boolean {
    return this.words.every((word, index) => word === other.words[index]);
  }

  slots(): Slot[] {
    const slots = [];
    for (let index = 0; index < WORD_COUNT; index++) {
      for (let rest = this.words[index] ?? 0; rest !== 0; rest &= rest - 1) {
        slots.push(index * 32 + 31 - Math.clz32(rest & -rest));
      }
    }
    return slots;
  }
}

/** Shared by everyone: copy them before changing them. */
export const NO_REGISTERS = RegisterSet.of();
export const ALL_REGISTERS = RegisterSet.spanning({ first: 0, end: SLOT_COUNT });
export const VECTOR_REGISTERS = RegisterSet.spanning({ first: 0, end: FIRST_SCALAR_SLOT });
