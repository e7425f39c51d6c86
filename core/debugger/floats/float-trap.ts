/** Stops a wave before an instruction that makes a NaN or an infinity of operands that hold none. */
import type { Dispatch } from '../../simulator/dispatch';
import { describeActor, FLOAT_FINDING_KINDS, type FloatFindingKind } from '../../simulator/sanitizer/finding';
import { isIndexModeOn } from '../../simulator/sanitizer/registers';
import { SanitizerFault } from '../../simulator/sanitizer/sanitizer';
import type { Exit } from '../../simulator/translator/engine';
import { describeWave, type Wave } from '../../simulator/wave';
import { activeLanes } from '../execution/exec-mask';
import { memoizeWeakly } from '../../support/memoize';
import type { FindingFilter } from '../execution/finding-filter';
import type { Code } from '../program/code';
import { type FloatOperation, findFloatOperations } from './float-instructions';
import type { FloatOperand } from './float-operands';
import { formatFloats, nameOfOperand, readFloats } from './read-floats';

/** A result that is not finite. */
interface Suspect {
  readonly kind: FloatFindingKind;
  readonly operation: FloatOperation;
  readonly lane: number;
  readonly value: number;
}

/** By the kind of a result: the sources that only hand it on. */
const EXPLAINS: Record<FloatFindingKind, (source: number) => boolean> = {
  nan: Number.isNaN,
  infinity: (source) => !Number.isFinite(source),
};

/** A program may launch the same code thousands of times. */
const operationsOf = memoizeWeakly(findFloatOperations);

export class FloatTrap {
  private readonly allLanes: readonly number[];

  constructor(
    private readonly dispatch: Dispatch,
    private readonly code: Code,
    private readonly filter: FindingFilter,
  ) {
    this.allLanes = Array.from({ length: code.machine.waveSize }, (_, lane) => lane);
  }

  /** By address. */
  get operations(): ReadonlyMap<number, readonly FloatOperation[]> {
    return operationsOf(this.code);
  }

  get isWanted(): boolean {
    return FLOAT_FINDING_KINDS.some((kind) => this.filter.kinds.includes(kind));
  }

  /** Whether the wave's next instruction must go through `runInstruction`. */
  covers(wave: Wave): boolean {
    return (
      this.operations.has(wave.pc) &&
      FLOAT_FINDING_KINDS.some((kind) => this.wants(kind, wave.pc)) &&
      // In that mode the result goes to other registers than the instruction names.
      !isIndexModeOn(wave, this.dispatch.plan)
    );
  }

  /** Runs the instruction. If a result is not finite, takes it back to look at the sources. */
  runInstruction(wave: Wave): Exit {
    const { pc } = wave;
    const undo = this.saveResults(wave);
    const exit = this.dispatch.runWave(wave, 1);
    const suspects = (this.operations.get(pc) ?? []).flatMap((operation) => this.suspectsOf(wave, pc, operation));
    if (suspects.length === 0) return exit;
    undo();
    const culprit = this.findProduced(wave, suspects);
    if (culprit) this.report(wave, culprit);
    return this.dispatch.runWave(wave, 1);
  }

  private wants(kind: FloatFindingKind, pc: number): boolean {
    return this.filter.wants(kind) && !this.filter.dismissed.has(`${kind} ${pc}`);
  }

  private saveResults(wave: Wave): () => void {
    const { pc } = wave;
    const saved = (this.code.accessesAt(pc)?.writes ?? []).map(({ file, index, count }) => {
      const [words, width] = file === 'vector' ? [wave.vectors, this.allLanes.length] : [wave.scalars, 1];
      return { words, start: index * width, content: words.slice(index * width, (index + count) * width) };
    });
    return () => {
      for (const { words, start, content } of saved) words.set(content, start);
      wave.pc = pc;
      wave.fuel = 1;
    };
  }

  private suspectsOf(wave: Wave, pc: number, operation: FloatOperation): Suspect[] {
    const { result } = operation;
    const suspects: Suspect[] = [];
    const writtenLanes = result.spansLanes ? this.allLanes : activeLanes(wave, this.allLanes.length);
    for (const lane of result.operand.value.kind === 'scalar' ? [0] : writtenLanes) {
      for (const value of this.read(wave, lane, result)) {
        const kind = Number.isNaN(value) ? 'nan' : 'infinity';
        if (!Number.isFinite(value) && this.wants(kind, pc)) suspects.push({ kind, operation, lane, value });
      }
    }
    return suspects;
  }

  private findProduced(wave: Wave, suspects: readonly Suspect[]): Suspect | undefined {
    const inAllLanes = new Map<FloatOperand, number[]>();
    const valuesFor = (lane: number, source: FloatOperand): number[] => {
      if (!source.spansLanes) return this.read(wave, lane, source);
      const values = inAllLanes.get(source) ?? this.readNonFinite(wave, source);
      inAllLanes.set(source, values);
      return values;
    };
    return suspects.find(({ kind, operation: { result, sources }, lane, value }) => {
      // DPP may leave an active lane as it was.
      const mayBeLeft = !result.spansLanes && sources.some(({ spansLanes }) => spansLanes);
      if (mayBeLeft && this.read(wave, lane, result).includes(value)) return false;
      return !sources.some((source) => valuesFor(lane, source).some(EXPLAINS[kind]));
    });
  }

  private report(wave: Wave, { kind, operation: { mnemonic, result, sources }, lane: anyLane, value }: Suspect): void {
    const lane = result.operand.value.kind === 'scalar' ? undefined : anyLane;
    const describe = (): string =>
      `${describeActor(describeWave(wave), lane)} produces ${formatFloats(result, [value])} in ` +
      `${nameOfOperand(result, this.code.machine)}: ${mnemonic}` +
      (sources.length > 0 ? ` of ${sources.map((source) => this.describe(wave, anyLane, source)).join(', ')}` : '');
    const key = `${kind} ${wave.pc}`;
    const { describePlace } = this.dispatch.options;
    this.filter.found(
      new SanitizerFault({ kind, wave, lane, describe }, describePlace, () => this.filter.dismissed.add(key)),
    );
  }

  private describe(wave: Wave, lane: number, source: FloatOperand): string {
    const name = nameOfOperand(source, this.code.machine);
    if (source.spansLanes) {
      const held = this.readNonFinite(wave, source);
      return `${name} across lanes (${held.length > 0 ? `with ${formatFloats(source, held)}` : 'all finite'})`;
    }
    const values = this.read(wave, lane, source);
    if (values.length === 0) return name;
    return `${source.operand.value.kind === 'literal' ? '' : `${name} = `}${formatFloats(source, values)}`;
  }

  private readNonFinite(wave: Wave, source: FloatOperand): number[] {
    const values = this.allLanes.flatMap((lane) => this.read(wave, lane, source));
    return [...new Set(values.filter((value) => !Number.isFinite(value)))];
  }

  private read(wave: Wave, lane: number, float: FloatOperand): number[] {
    return readFloats(wave, lane, float, this.allLanes.length);
  }
}
