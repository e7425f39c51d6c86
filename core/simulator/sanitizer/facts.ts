/** What the sanitizer needs to know of an instruction, worked out once. */
import { type Counter, countersOf, type Queue, queuesOf, waitLimitsOf } from '../../isa/counters';
import { decode } from '../../isa/decode';
import { type Instruction, LONGEST_INSTRUCTION_WORDS } from '../../isa/instruction';
import { FIRST_AGPR, Scalar } from '../../isa/registers';
import { accessesOf, type RegisterAccess } from '../../isa/semantics/accesses';
import type { Target } from '../../isa/target';
import type { DeviceMemory } from '../device/device-memory';
import type { DispatchPlan } from '../plan';
import { type Fencing, fencingOf, type Ordering, orderingOf } from './memory-model';
import { isPolling } from './polling';

export interface Facts {
  readonly pc: number;
  /** A small number of its own. */
  readonly id: number;
  readonly instruction: Instruction | undefined;
  readonly reads: readonly RegisterAccess[];
  readonly writes: readonly RegisterAccess[];
  /** As `registerMaskOf` gives them, for all its registers and for those that it writes. */
  readonly usedMask: number;
  readonly writtenMask: number;
  /** The half of a register that a 16-bit load leaves alone may be used meanwhile. */
  readonly fillsRegister: boolean;
  readonly namesMissingRegister: boolean;
  readonly isIndexed: boolean;
  readonly isScalar: boolean;
  readonly queues: readonly Queue[];
  readonly wait: Wait | undefined;
  readonly ordering: Ordering;
  readonly fencing: Fencing | undefined;
}

/** How many operations may remain on each counter that an instruction waits on. */
export type Wait = readonly { readonly counter: Counter; readonly limit: number }[];

/** The mask of a wave that must be asked at every instruction. */
export const ALL_REGISTERS = -1;

/** A bit that every wave's mask has. */
export const ALWAYS = 1 << 31;

/** Vector registers share this many bits of a mask, and each four scalar registers one of the next few. */
const VECTOR_BITS = 25;
const SCALAR_BITS = 6;

/** The facts of a dispatch's instructions. */
export class CodeFacts {
  private readonly byId: Facts[] = [];
  /** By the word of the image. */
  private readonly byPlace: (Facts | undefined)[] = [];
  private readonly polling = new Map<Facts, boolean>();

  constructor(
    private readonly memory: DeviceMemory,
    private readonly plan: DispatchPlan,
  ) {}

  at(pc: number): Facts {
    return this.byPlace[(pc - this.plan.image.start) >> 2] ?? this.add(pc);
  }

  withId(id: number): Facts {
    const facts = this.byId[id];
    if (!facts) throw new Error(`no instruction has the id ${id}`);
    return facts;
  }

  isPolling(facts: Facts): boolean {
    const polls = this.polling.get(facts) ?? isPolling(facts.pc, (pc) => this.decodeAt(pc), this.plan.machine);
    this.polling.set(facts, polls);
    return polls;
  }

  private add(pc: number): Facts {
    const facts = factsOf(this.decodeAt(pc), this.plan, pc, this.byId.length);
    const place = (pc - this.plan.image.start) >> 2;
    // An array with a long gap would turn into a slow table.
    while (this.byPlace.length < place) this.byPlace.push(undefined);
    this.byPlace[place] = facts;
    this.byId.push(facts);
    return facts;
  }

  private decodeAt(pc: number): Instruction | undefined {
    return decode(this.plan.machine, this.memory.words(pc, LONGEST_INSTRUCTION_WORDS), 0);
  }
}

function factsOf(instruction: Instruction | undefined, plan: DispatchPlan, pc: number, id: number): Facts {
  const { machine } = plan;
  const accesses = instruction && accessesOf(instruction, machine);
  const { reads = [], writes = [] } = accesses ?? {};
  return {
    pc,
    id,
    instruction,
    reads,
    writes,
    usedMask: registerMaskOf([...reads, ...writes]),
    writtenMask: registerMaskOf(writes),
    fillsRegister: writes.some((write) => !write.partial),
    namesMissingRegister: [...reads, ...writes].some((access) => isMissing(access, 0, plan)),
    isIndexed: accesses?.indexed ?? false,
    isScalar: instruction?.mnemonic.startsWith('s_') ?? false,
    queues: instruction ? queuesOf(instruction, machine) : [],
    wait: instruction && waitOf(instruction, machine.target),
    ordering: instruction && accesses?.memory ? orderingOf(instruction, accesses.memory.kind, machine.target) : 'plain',
    fencing: instruction && fencingOf(instruction, machine.target),
  };
}

function waitOf(instruction: Instruction, target: Target): Wait | undefined {
  const limits = waitLimitsOf(instruction, target);
  if (!limits) return undefined;
  return countersOf(target).flatMap((counter) =>
    limits[counter] === undefined ? [] : { counter, limit: limits[counter] },
  );
}

/** Whether registers, `shift` places further on, reach beyond those that the kernel has. */
export function isMissing(
  { file, index, count }: RegisterAccess,
  shift: number,
  { vgprs, agprs }: DispatchPlan,
): boolean {
  return file === 'vector' && index + shift + count > (index < FIRST_AGPR ? vgprs : FIRST_AGPR + agprs);
}

/** If two masks share no bit, they have no register in common that a load can write. */
function registerMaskOf(accesses: readonly RegisterAccess[]): number {
  let mask = 0;
  for (const { file, index, count } of accesses) {
    for (let register = index; register < index + count; register++) {
      if (file === 'vector') mask |= 1 << (register % VECTOR_BITS);
      else if (register < Scalar.m0) mask |= 1 << (VECTOR_BITS + ((register >> 2) % SCALAR_BITS));
    }
  }
  return mask;
}
