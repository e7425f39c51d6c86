/** Loads complete at once in the simulator, which would hide a forgotten wait. This follows what hardware would have in flight. */
import { counterOf, maximumCount, type Queue, type WaitLimits } from '../../isa/counters';
import { printRegister } from '../../isa/register-names';
import { Scalar } from '../../isa/registers';
import type { RegisterAccess } from '../../isa/semantics/accesses';
import type { Machine } from '../../isa/target';
import type { DescribePlace } from '../reports';
import { describeWave, type Wave } from '../wave';
import type { Facts } from './facts';
import { describeActor, type ReportFinding } from './finding';

interface Load {
  readonly facts: Facts;
  readonly queue: Queue;
  /** How many operations its queue had taken once it had joined. */
  readonly position: number;
  readonly execLow: number;
  readonly execHigh: number;
}

/** No counter goes higher, so a longer list holds loads that must be complete. */
const LONGEST_LIST = 64;

/** One wave's loads that no wait has yet proved complete. */
export class InFlight {
  private loads: Load[] = [];
  private readonly issued: Partial<Record<Queue, number>> = {};

  constructor(
    private readonly wave: Wave,
    private readonly machine: Machine,
    private readonly describePlace: DescribePlace,
    private readonly report: ReportFinding,
  ) {}

  get isEmpty(): boolean {
    return this.loads.length === 0;
  }

  clear(): void {
    this.loads = [];
  }

  /** A flat load is guarded by the counter of the memory that it `reachedLds` or not. */
  issue(facts: Facts, reachedLds: boolean): void {
    for (const queue of facts.queues) this.issued[queue] = this.issuedTo(queue) + 1;
    const queue = facts.queues.at(reachedLds ? -1 : 0);
    // The half of a register that a 16-bit load leaves alone may be used meanwhile.
    if (queue === undefined || facts.writes.every((write) => write.partial)) return;
    const { scalars } = this.wave;
    const execHigh = this.machine.waveSize === 64 ? (scalars[Scalar.execHi] ?? 0) : 0;
    const earlier = this.loads.findIndex((load) => load.facts === facts && load.queue === 'scalar');
    // A scalar load in a loop would otherwise pile up until the next wait.
    if (earlier >= 0) this.loads.splice(earlier, 1);
    this.loads.push({ facts, queue, position: this.issuedTo(queue), execLow: scalars[Scalar.execLo] ?? 0, execHigh });
    if (this.loads.length > LONGEST_LIST) this.retire({});
  }

  retire(limits: WaitLimits): void {
    this.loads = this.loads.filter((load) => !this.isComplete(load, limits));
  }

  check(facts: Facts): void {
    for (const load of this.loads) {
      for (const target of load.facts.writes) {
        for (const read of facts.reads) this.checkUse(load, target, read, 'reads');
        // A later load of the same queue lands later too.
        if (load.queue !== 'scalar' && facts.queues.includes(load.queue)) continue;
        for (const write of facts.writes) this.checkUse(load, target, write, 'overwrites');
      }
    }
  }

  private issuedTo(queue: Queue): number {
    return this.issued[queue] ?? 0;
  }

  private isComplete({ queue, position }: Load, limits: WaitLimits): boolean {
    const counter = counterOf(queue, this.machine.target);
    if (queue === 'scalar') return limits[counter] === 0;
    return this.issuedTo(queue) - position >= (limits[counter] ?? maximumCount(counter, this.machine.target));
  }

  private checkUse(load: Load, target: RegisterAccess, use: RegisterAccess, verb: string): void {
    const index = Math.max(target.index, use.index);
    if (use.file !== target.file || index >= Math.min(target.index + target.count, use.index + use.count)) return;
    const lane = use.file === 'vector' ? this.firstLaneOf(load) : undefined;
    if (lane === -1 || this.isComplete(load, {})) return;
    const { wave } = this;
    const processor = this.machine.target;
    const describe = (): string => {
      const register = printRegister({ kind: use.file, index, count: 1 }, processor);
      const count = load.queue === 'scalar' ? 0 : this.issuedTo(load.queue) - load.position;
      const remedy = `wait for ${counterOf(load.queue, processor)} ${count} first`;
      const source = `the load at ${this.describePlace(load.facts.pc)}`;
      return `${describeActor(describeWave(wave), lane)} ${verb} ${register} while ${source} is still in flight; ${remedy}`;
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
