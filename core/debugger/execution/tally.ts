/** How often each instruction has run, and with how many lanes. */
import { Scalar } from '../../isa/registers';
import type { Wave } from '../../simulator/wave';
import type { Code } from '../program/code';
import { activeLanes } from './exec-mask';

/** Of wave instructions, and of the lanes that were on in EXEC for them. */
interface Count {
  instructions: number;
  lanes: number;
}

/** Waves run a *stretch* at a time: instructions that follow each other under one EXEC. */
export class Tally {
  /** The moment up to which the counts hold. Once waves have run from any other, they hold for none. */
  private time: number | undefined = 0;
  /** By position in the code, each as the difference from the one before, so that a stretch takes two additions. */
  private readonly instructions: Float64Array;
  private readonly lanes: Float64Array;
  private readonly stretchLengths: Uint32Array;
  private pending = { index: 0, lanes: 0 };

  constructor(private readonly code: Code) {
    this.instructions = new Float64Array(code.lines.length + 1);
    this.lanes = new Float64Array(code.lines.length + 1);
    this.stretchLengths = new Uint32Array(code.lines.length + 1);
    for (let index = code.lines.length - 1; index >= 0; index--) {
      this.stretchLengths[index] = 1 + (this.endsStretch(index) ? 0 : (this.stretchLengths[index + 1] ?? 0));
    }
  }

  holdsAt(time: number): boolean {
    return this.time === time;
  }

  reset(): void {
    this.time = 0;
    this.instructions.fill(0);
    this.lanes.fill(0);
  }

  /** Says how many instructions the wave may run before `end`. */
  begin(wave: Wave, time: number): number {
    if (time !== this.time) this.time = undefined;
    if (this.time === undefined) return Number.POSITIVE_INFINITY;
    const index = this.code.indexAt(wave.pc);
    const isKnown = this.code.lines[index]?.pc === wave.pc;
    this.pending = { index: isKnown ? index : -1, lanes: activeLanes(wave, this.code.machine.waveSize).length };
    return isKnown ? (this.stretchLengths[index] ?? 1) : 1;
  }

  end(executed: number): void {
    if (this.time === undefined) return;
    this.time += executed;
    const { index, lanes } = this.pending;
    if (index < 0) return;
    addToRange(this.instructions, index, executed, 1);
    addToRange(this.lanes, index, executed, lanes);
  }

  /** By address, for the instructions that have run. */
  counts(): Map<number, Count> {
    const counts = new Map<number, Count>();
    const running = { instructions: 0, lanes: 0 };
    for (const [index, { pc }] of this.code.lines.entries()) {
      running.instructions += this.instructions[index] ?? 0;
      running.lanes += this.lanes[index] ?? 0;
      if (running.instructions > 0) counts.set(pc, { ...running });
    }
    return counts;
  }

  private endsStretch(index: number): boolean {
    const [line, next] = [this.code.lines[index], this.code.lines[index + 1]];
    const accesses = line && this.code.accessesAt(line.pc);
    if (!accesses || next?.pc !== line.pc + line.size || accesses.flow !== 'next' || accesses.indexed) return true;
    return accesses.writes.some(
      (write) => write.file === 'scalar' && write.index <= Scalar.execHi && Scalar.execLo < write.index + write.count,
    );
  }
}

function addToRange(differences: Float64Array, start: number, length: number, amount: number): void {
  differences[start] = (differences[start] ?? 0) + amount;
  differences[start + length] = (differences[start + length] ?? 0) - amount;
}
