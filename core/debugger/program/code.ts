/** The instructions of a loaded program, by linear address. */
import type { MacroCall } from '../../assembler/assembly';
import { branchDistance } from '../../isa/branch';
import type { Instruction } from '../../isa/instruction';
import { type Accesses, accessesOf, type ControlFlow } from '../../isa/semantics/accesses';
import type { Machine } from '../../isa/target';
import { partitionPoint } from '../../support/partition-point';
import type { Place } from '../model';

export interface CodeLine {
  readonly pc: number;
  readonly size: number;
  /** Absent for data among the code. */
  readonly instruction: Instruction | undefined;
  /** Where it is written, and the call of the macro that holds that place. */
  readonly origin: { readonly range: Place; readonly call: MacroCall | undefined };
}

/** A call, or a jump that may be a return. */
export interface Transfer {
  readonly returnPc: number | undefined;
}

/** Only these formats call, jump through a register or end a wave. */
const FLOW_FORMATS = new Set(['SOP1', 'SOPK', 'SOPP']);

export class Code {
  readonly transfers = new Map<number, Transfer>();
  /** The instructions that end a wave. */
  readonly ends = new Set<number>();
  private readonly accesses = new Map<Instruction, Accesses>();
  private blockStarts: readonly number[] | undefined;

  /** `lines` are in address order. */
  constructor(
    readonly lines: readonly CodeLine[],
    readonly machine: Machine,
  ) {
    const flows = new Map<string, ControlFlow>();
    for (const { pc, size, instruction } of lines) {
      if (!instruction || !FLOW_FORMATS.has(instruction.format)) continue;
      const flow = flows.get(instruction.mnemonic) ?? accessesOf(instruction, machine).flow;
      flows.set(instruction.mnemonic, flow);
      if (flow === 'end') this.ends.add(pc);
      if (flow === 'call') this.transfers.set(pc, { returnPc: pc + size });
      if (flow === 'indirectJump') this.transfers.set(pc, { returnPc: undefined });
    }
  }

  /** The position in `lines` of the last instruction that starts at or before `pc`, or -1. */
  indexAt(pc: number): number {
    return partitionPoint(this.lines.length, (index) => (this.lines[index]?.pc ?? 0) <= pc) - 1;
  }

  lineAt(pc: number): CodeLine | undefined {
    const line = this.lines[this.indexAt(pc)];
    return line?.pc === pc ? line : undefined;
  }

  accessesAt(pc: number): Accesses | undefined {
    const instruction = this.lineAt(pc)?.instruction;
    if (!instruction) return undefined;
    const accesses = this.accesses.get(instruction) ?? accessesOf(instruction, this.machine);
    this.accesses.set(instruction, accesses);
    return accesses;
  }

  /** The last address up to `pc` that a branch leads to or is followed by, or 0. */
  blockStartAt(pc: number): number {
    const starts = this.blockStarts ?? blockStartsOf(this.lines);
    this.blockStarts = starts;
    return starts[partitionPoint(starts.length, (index) => (starts[index] ?? 0) <= pc) - 1] ?? 0;
  }

  /** Loads count, since some deliver to LDS. */
  memoryInstructions(): number[] {
    const candidates = this.lines.filter(({ instruction }) => instruction && !/^(VOP|SOP)/.test(instruction.format));
    return candidates.map(({ pc }) => pc).filter((pc) => this.accessesAt(pc)?.memory);
  }
}

function blockStartsOf(lines: readonly CodeLine[]): number[] {
  const starts = lines.flatMap(({ pc, size, instruction }) => {
    const distance = instruction && branchDistance(instruction);
    return distance === undefined ? [] : [pc + size, pc + distance];
  });
  return starts.sort((left, right) => left - right);
}
