/** Follows what hardware would have in flight. In the simulator loads complete at once, which hides a missing wait. */
import { type Counter, counterOf, maximumCount, type Queue } from '../../isa/counters';
import { printRegister } from '../../isa/register-names';
import { Scalar } from '../../isa/registers';
import type { RegisterAccess } from '../../isa/semantics/accesses';
import type { Machine } from '../../isa/target';
import type { DescribePlace } from '../reports';
import { describeWave, type Wave } from '../wave';
import type { Facts, Wait } from './facts';
import { describeActor, type ReportFinding } from './finding';

/** A queue as one wave uses it. */
interface Line {
  readonly queue: Queue;
  readonly counter: Counter;
  /** A wave stalls rather than have more in flight. */
  readonly capacity: number;
  issued: number;
  /** How many of those are known to be complete. */
  complete: number;
}

interface Load {
  readonly facts: Facts;
  readonly line: Line;
  /** How many operations its queue had taken once it had joined. */
  readonly position: number;
  readonly execLow: number;
  readonly execHigh: number;
}

/** One wave's loads that no wait has yet proved complete. */
export class InFlight {
  /** Of the registers that those loads write, as in `Facts`. */
  mask = 0;
  private readonly loads: Load[] = [];
  private readonly lines: Line[] = [];

  constructor(
    private readonly wave: Wave,
    private readonly machine: Machine,
    private readonly describePlace: DescribePlace,
    private readonly report: ReportFinding,
  ) {}

  clear(): void {
    for (const line of this.lines) line.complete = line.issued;
    this.dropComplete();
  }

  lineOf(queue: Queue): Line {
    for (const line of this.lines) if (line.queue === queue) return line;
    const counter = counterOf(queue, this.machine.target);
    // Scalar loads return in any order, so a full counter proves nothing of any one.
    const capacity = queue === 'scalar' ? Number.POSITIVE_INFINITY : maximumCount(counter, this.machine.target);
    const line = { queue, counter, capacity, issued: 0, complete: 0 };
    this.lines.push(line);
    return line;
  }

  /** A flat load is guarded by the counter of the memory that it `reachedLds` or not. */
  issue(facts: Facts, reachedLds: boolean): void {
    const guard = facts.queues[reachedLds ? facts.queues.length - 1 : 0];
    for (const queue of facts.queues) {
      const line = this.lineOf(queue);
      line.issued++;
      if (queue === guard && facts.fillsRegister) this.add(facts, line);
      if (line.issued - line.complete <= line.capacity) continue;
      line.complete++;
      this.dropComplete();
    }
  }

  retire(wait: Wait): void {
    for (const { counter, limit } of wait) {
      for (const line of this.lines) {
        if (line.counter !== counter || (limit > 0 && line.queue === 'scalar')) continue;
        line.complete = Math.max(line.complete, line.issued - limit);
      }
    }
    this.dropComplete();
  }

  check(facts: Facts): void {
    for (const load of this.loads) {
      if ((load.facts.writtenMask & facts.usedMask) === 0) continue;
      const { queue } = load.line;
      for (const target of load.facts.writes) {
        for (const read of facts.reads) this.checkUse(load, target, read, 'reads');
        // A later load of the same queue lands later too.
        if (queue !== 'scalar' && facts.queues.includes(queue)) continue;
        for (const write of facts.writes) this.checkUse(load, target, write, 'overwrites');
      }
    }
  }

  private add(facts: Facts, line: Line): void {
    const { scalars } = this.wave;
    // A scalar load in a loop would otherwise pile up until the next wait.
    if (line.queue === 'scalar' && this.loads.some((load) => load.facts === facts)) return;
    const execHigh = this.machine.waveSize === 64 ? (scalars[Scalar.execHi] ?? 0) : 0;
    this.loads.push({ facts, line, position: line.issued, execLow: scalars[Scalar.execLo] ?? 0, execHigh });
    this.mask |= facts.writtenMask;
  }

  private dropComplete(): void {
    const { loads } = this;
    let kept = 0;
    this.mask = 0;
    for (const load of loads) {
      if (load.position <= load.line.complete) continue;
      loads[kept++] = load;
      this.mask |= load.facts.writtenMask;
    }
    // Setting the length would free the array's storage each time.
    while (loads.length > kept) loads.pop();
  }

  private checkUse(load: Load, target: RegisterAccess, use: RegisterAccess, verb: string): void {
    const index = Math.max(target.index, use.index);
    if (use.file !== target.file || index >= Math.min(target.index + target.count, use.index + use.count)) return;
    const lane = use.file === 'vector' ? this.firstLaneOf(load) : undefined;
    if (lane === -1) return;
    const { wave } = this;
    const processor = this.machine.target;
    const describe = (): string => {
      const register = printRegister({ kind: use.file, index, count: 1 }, processor);
      const count = load.line.queue === 'scalar' ? 0 : load.line.issued - load.position;
      const remedy = `wait for ${load.line.counter} ${count} first`;
      const source = `the load at ${this.describePlace(load.facts.pc)}`;
      const actor = describeActor(describeWave(wave), lane);
      return `${actor} ${verb} ${register} while ${source} is still in flight; ${remedy}`;
    };
    this.report({ kind: 'inFlight', wave, lane, otherPc: load.facts.pc, describe });
  }

  /** The first lane that is active both now and in the load, or -1. */
  private firstLaneOf({ execLow, execHigh }: Load): number {
    const { scalars } = this.wave;
    const low = execLow & (scalars[Scalar.execLo] ?? 0);
    const high = execHigh & (scalars[Scalar.execHi] ?? 0);
    const lowestBit = (bits: number): number => 31 - Math.clz32(bits & -bits);
    return low === 0 && high !== 0 ? 32 + lowestBit(high) : lowestBit(low);
  }
}
