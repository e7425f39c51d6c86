/** Watches a dispatch for mistakes that the simulator would forgive, and hardware punishes only now and then. */
import type { Queue } from '../../isa/counters';
import type { DeviceMemory } from '../device/device-memory';
import type { DispatchPlan } from '../plan';
import { type DescribePlace, KernelFault } from '../reports';
import type { Monitor, WatchedAccess } from '../translator/engine';
import type { Wave, Workgroup } from '../wave';
import { ALL_REGISTERS, ALWAYS, CodeFacts, type Wait } from './facts';
import type { Finding, FindingKind, Race } from './finding';
import { InFlight } from './in-flight';
import { MemoryChecker, type WaveHistory } from './memory-checker';
import { releasesByWaiting } from './memory-model';
import { GroupOrder, WaveOrder } from './order';
import { findMissingRegister, isIndexModeOn } from './registers';

/** A finding in words. Thrown, it stops the wave before the instruction, until it is dismissed. */
export class SanitizerFault extends KernelFault {
  readonly kind: FindingKind;
  readonly pc: number;
  readonly race: Race | undefined;

  constructor(
    finding: Finding,
    describePlace: DescribePlace,
    /** Lets every repeat of this finding pass. */
    readonly dismiss: () => void,
  ) {
    super(finding.wave, finding.lane, { pc: finding.wave.pc, text: finding.describe() }, describePlace);
    this.kind = finding.kind;
    this.pc = finding.wave.pc;
    this.race = finding.race;
  }
}

export interface SanitizerOptions {
  wants(kind: FindingKind): boolean;
  /** Throws the fault or dismisses it. */
  found(fault: SanitizerFault): void;
  /** For dispatches that share it, a finding that was dismissed in one passes in all. */
  readonly dismissed?: Set<string>;
}

interface WaveState extends WaveHistory {
  readonly wave: Wave;
  readonly inFlight: InFlight;
  /** The place in its queue of the oldest store that the wave has not waited for. */
  oldestStore: number;
}

/** With more than this, the sanitizer forgets all earlier accesses. */
const MOST_BYTES = 512 << 20;

const NO_STORE = Number.POSITIVE_INFINITY;

export class Sanitizer implements Monitor {
  private readonly code: CodeFacts;
  private readonly waves = new Map<number, WaveState>();
  private readonly dismissed: Set<string>;
  private readonly storeQueue: Queue;
  private checker: MemoryChecker;
  private latest: WaveState | undefined;

  constructor(
    private readonly memory: DeviceMemory,
    private readonly plan: DispatchPlan,
    private readonly describePlace: DescribePlace,
    private readonly options: SanitizerOptions,
  ) {
    this.code = new CodeFacts(memory, plan);
    this.dismissed = options.dismissed ?? new Set();
    this.storeQueue = plan.machine.target.generation === 'gfx9' ? 'vectorLoad' : 'vectorStore';
    this.checker = this.createChecker();
  }

  /** Makes the waves of a new workgroup object known. */
  register({ waves }: Workgroup): void {
    const group = new GroupOrder();
    for (const wave of waves) {
      this.waves.set(wave.storage, {
        wave,
        inFlight: new InFlight(wave, this.plan.machine, this.describePlace, this.report),
        order: new WaveOrder(wave, group),
        isComplete: true,
        reachedLds: false,
        storedGlobally: false,
        oldestStore: NO_STORE,
      });
    }
  }

  start({ waves }: Workgroup): void {
    const group = new GroupOrder();
    for (const wave of waves) {
      const state = this.stateOf(wave.storage);
      state.order = new WaveOrder(wave, group);
      state.isComplete = true;
      state.oldestStore = NO_STORE;
      state.inFlight.clear();
      wave.watchedRegisters = ALWAYS;
    }
  }

  /** For when the dispatch has been set back to an earlier state: what is remembered may be the future. */
  forget(): void {
    this.checker = this.createChecker();
    for (const group of new Set([...this.waves.values()].map(({ wave }) => wave.group))) this.start(group);
    for (const state of this.waves.values()) {
      state.isComplete = false;
      this.updateWatch(state);
    }
  }

  watches(pc: number): boolean {
    const { instruction, queues, wait, fencing, isIndexed, namesMissingRegister } = this.code.at(pc);
    const switchesIndexMode = instruction?.mnemonic.startsWith('s_set_gpr_idx') ?? false;
    const isOrdering = wait !== undefined || fencing !== undefined;
    return queues.length > 0 || isOrdering || isIndexed || switchesIndexMode || namesMissingRegister;
  }

  registerMask(pc: number): number {
    const { usedMask, isIndexed, namesMissingRegister } = this.code.at(pc);
    return isIndexed || namesMissingRegister ? ALWAYS : usedMask;
  }

  before(storage: number, pc: number): void {
    const state = this.stateOf(storage);
    const facts = this.code.at(pc);
    const { wave, inFlight } = state;
    const mayMiss = facts.namesMissingRegister || facts.isIndexed || isIndexModeOn(wave, this.plan);
    const missing = mayMiss && findMissingRegister(wave, facts, this.plan);
    if (missing) this.report(missing);
    // An interpolation waits first, and then reads.
    if (facts.wait) inFlight.retire(facts.wait);
    inFlight.check(facts);
  }

  after(storage: number, pc: number): void {
    const state = this.stateOf(storage);
    const facts = this.code.at(pc);
    if (facts.wait) this.wait(state, facts.wait);
    state.inFlight.issue(facts, state.reachedLds);
    if (state.storedGlobally && state.oldestStore === NO_STORE) {
      state.oldestStore = state.inFlight.lineOf(this.storeQueue).issued;
    }
    state.reachedLds = false;
    state.storedGlobally = false;
    if (facts.fencing === 'release') this.checker.order.release(state.order.group);
    if (facts.fencing === 'acquire') state.order.acquire();
    this.updateWatch(state);
  }

  interest(): 'shared' {
    return 'shared';
  }

  access(storage: number, access: WatchedAccess): void {
    if (this.checker.bytes > MOST_BYTES) this.forget();
    this.checker.check(this.stateOf(storage), this.code.at(access.pc), access);
  }

  /** Where a wait is all that a release takes, one that reaches a store of the wave counts for all of them. */
  private wait(state: WaveState, wait: Wait): void {
    state.inFlight.retire(wait);
    const { counter, complete } = state.inFlight.lineOf(this.storeQueue);
    const empties = wait.some((one) => one.counter === counter && one.limit === 0);
    if (!empties && complete < state.oldestStore) return;
    state.oldestStore = NO_STORE;
    if (releasesByWaiting(this.plan.machine.target)) this.checker.order.release(state.order.group);
  }

  private readonly report = (finding: Finding): void => {
    const { kind, wave, otherPc = wave.pc } = finding;
    if (!this.options.wants(kind)) return;
    // A race is the same whichever of its two accesses comes second.
    const key = `${kind} ${Math.min(wave.pc, otherPc)} ${Math.max(wave.pc, otherPc)}`;
    if (!this.dismissed.has(key))
      this.options.found(new SanitizerFault(finding, this.describePlace, () => this.dismissed.add(key)));
  };

  private createChecker(): MemoryChecker {
    const { memory, plan, describePlace, code, report } = this;
    return new MemoryChecker({ memory, plan, describePlace, code, report });
  }

  private updateWatch({ wave, inFlight }: WaveState): void {
    wave.watchedRegisters = isIndexModeOn(wave, this.plan) ? ALL_REGISTERS : inFlight.mask | ALWAYS;
  }

  private stateOf(storage: number): WaveState {
    if (this.latest?.wave.storage !== storage) this.latest = this.waves.get(storage);
    if (!this.latest) throw new Error(`no wave has its storage at ${storage}`);
    return this.latest;
  }
}
