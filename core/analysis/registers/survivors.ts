/**
 * Values that matter although no listed read reaches them, found in one pass in address order.
 *
 * Liveness lets every write end the old value. That is wrong where other lanes or bits of the register still hold it,
 * and for what a callee or a caller reads. The sign of all these is a value that has not been read since it was
 * written. Such a value is kept back to its write and no further, so a guess here never spreads through the graph.
 */
import type { FlowGraph } from '../flow/flow-graph';
import type { ExecChange, Footprint } from '../flow/footprint';
import { FIRST_SCALAR_SLOT, NO_REGISTERS, SLOT_COUNT, type Slot } from './register-set';

/** For some instructions, the registers whose last written value is still needed there. */
export type Survivors = ReadonlyMap<number, readonly Slot[]>;

const NEVER = -1;

export function findSurvivors(graph: FlowGraph): Survivors {
  const survivors = new Map<number, Slot[]>();
  const history = new History(graph);
  graph.footprints.forEach((footprint, index) => {
    const slots = history.advance(footprint, index);
    if (slots.length > 0) survivors.set(index, slots);
  });
  return survivors;
}

class History {
  private readonly lastWrite = new Int32Array(SLOT_COUNT).fill(NEVER);
  private readonly lastRead = new Int32Array(SLOT_COUNT).fill(NEVER);
  private unread = NO_REGISTERS.copy();
  /** Where each enclosing `if` or `else` started. */
  private readonly regionStarts: number[] = [];

  constructor(private readonly graph: FlowGraph) {}

  /** Takes in one more instruction, and gives its survivors. */
  advance(footprint: Footprint, index: number): Slot[] {
    for (const slot of footprint.reads) {
      this.lastRead[slot] = index;
      this.unread.delete(slot);
    }
    const destination = this.graph.destinations.get(index);
    const returns = footprint.flow === 'indirectJump' && destination === undefined;
    const survivors =
      footprint.isOpaque || returns
        ? this.unread.slots()
        : footprint.writes.filter((slot) => this.survivesWrite(slot, footprint, index));

    if (footprint.flow !== 'next') this.leaveBlock(footprint, index, destination);
    for (const slot of footprint.writes) {
      this.lastWrite[slot] = index;
      this.unread.add(slot);
    }
    if (footprint.execChange !== undefined) this.changeLanes(footprint.execChange, index);
    return survivors;
  }

  private survivesWrite(slot: Slot, footprint: Footprint, index: number): boolean {
    const written = this.lastWrite[slot] ?? NEVER;
    // A VGPR that holds spilled SGPRs is read and written a lane at a time.
    if (this.writesOneLane(index) && this.writesOneLane(written)) return true;
    if (!this.unread.has(slot)) return false;
    const isInOtherLanes = slot < FIRST_SCALAR_SLOT && (this.regionStarts.at(-1) ?? NEVER) > written;
    return isInOtherLanes || footprint.partialWrites.includes(slot);
  }

  private writesOneLane(index: number): boolean {
    return index !== NEVER && this.graph.instructions[index]?.mnemonic === 'v_writelane_b32';
  }

  private leaveBlock({ flow }: Footprint, index: number, destination: number | undefined): void {
    if (flow !== 'conditionalBranch') {
      this.unread = NO_REGISTERS.copy();
    } else if (destination !== undefined && destination <= index) {
      // The next round of the loop reads what this one wrote.
      for (const slot of this.unread.slots()) {
        if ((this.lastRead[slot] ?? NEVER) >= destination) this.unread.delete(slot);
      }
    }
  }

  private changeLanes(change: ExecChange, index: number): void {
    if (change === 'fills') this.regionStarts.length = 0;
    if (change === 'widens' || change === 'switches') this.regionStarts.pop();
    if (change === 'narrows' || change === 'switches') this.regionStarts.push(index);
  }
}
