import type { AssembledFunction, Assembly, PlacedInstruction } from '../assembler/assembly';
import type { SourceRange } from '../support/diagnostic';
import { extractCode } from './flow/extract-code';
import { buildFlowGraph, type FlowGraph, isSameCode } from './flow/flow-graph';
import { type EntryValue, entryValuesOf } from './registers/entry-state';
import { type Curves, computePressure, type Pressure, pressureFrom } from './registers/pressure';
import { ALL_REGISTERS, RegisterSet, SLOT_COUNT, sgprSlots, slotsOf } from './registers/register-set';

/** What is kept of a routine from one version of a file to the next. */
export interface Memo {
  graph?: FlowGraph;
  measured?: { readonly graph: FlowGraph; readonly initialized: RegisterSet; readonly pressure: Pressure };
}

/** A kernel, a function or a stretch of bare code. Everything is computed on first use. */
export class Routine {
  private checkedGraph: FlowGraph | undefined;
  private checkedPressure: Pressure | undefined;

  constructor(
    readonly assembly: Assembly,
    readonly source: AssembledFunction,
    private readonly memo: Memo,
  ) {}

  /** The same object as in the previous version if the code is the same, so results can be cached by it. */
  get graph(): FlowGraph {
    if (this.checkedGraph === undefined) {
      const code = extractCode(this.assembly, this.source);
      const { memo } = this;
      if (memo.graph !== undefined && !isSameCode(memo.graph, code)) {
        // All that the checks found hangs on the old graph, and can go before the new one needs the room.
        memo.graph = undefined;
        memo.measured = undefined;
      }
      memo.graph ??= buildFlowGraph(code);
      this.checkedGraph = memo.graph;
    }
    return this.checkedGraph;
  }

  /** Absent where nothing says what the registers hold at the start. */
  get entryValues(): readonly EntryValue[] | undefined {
    const { kernel } = this.source;
    if (kernel === undefined || this.assembly.abi !== 'hsa' || this.assembly.dialect !== 'gas') return undefined;
    return entryValuesOf(kernel.descriptor, this.assembly.machine.target);
  }

  get pressure(): Pressure {
    if (this.checkedPressure === undefined) {
      const { graph, memo } = this;
      const initialized = this.initializedRegisters();
      if (memo.measured?.graph !== graph || !memo.measured.initialized.equals(initialized)) {
        memo.measured = { graph, initialized, pressure: computePressure(graph, initialized) };
      }
      this.checkedPressure = memo.measured.pressure;
    }
    return this.checkedPressure;
  }

  /** Takes what another thread has measured on the same code. */
  adoptPressure(curves: Curves): void {
    this.checkedPressure ??= pressureFrom(curves);
  }

  get peakSite(): SourceRange {
    return this.siteOf(this.pressure.peakIndex);
  }

  /** `index` counts from the routine's first instruction, as in its graph. */
  placed(index: number): PlacedInstruction | undefined {
    return this.assembly.instructions[this.source.first + index];
  }

  siteOf(index: number): SourceRange {
    return this.placed(index)?.site ?? this.source.range;
  }

  initializedRegisters(): RegisterSet {
    const values = this.entryValues;
    if (values === undefined) return ALL_REGISTERS;
    const registers = RegisterSet.spanning({ first: sgprSlots(this.assembly.machine.target).end, end: SLOT_COUNT });
    registers.addAll(RegisterSet.of(values.flatMap(slotsOf)));
    return registers;
  }
}
