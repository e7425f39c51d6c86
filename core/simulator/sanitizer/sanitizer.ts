/** Watches a dispatch for mistakes that the simulator would otherwise forgive, and hardware punishes only now and then. */
import { decode } from '../../isa/decode';
import { LONGEST_INSTRUCTION_WORDS } from '../../isa/instruction';
import type { DeviceMemory } from '../device-memory';
import type { DispatchPlan } from '../plan';
import { type DescribePlace, KernelFault } from '../reports';
import type { Monitor, WatchedAccess } from '../translator/engine';
import type { Wave, Workgroup } from '../wave';
import { type Facts, factsOf } from './facts';
import type { Finding, FindingKind } from './finding';
import { InFlight } from './in-flight';
import { createGroupHistory, MemoryChecker, type WaveHistory } from './memory-checker';
import { GroupOrder, MOST_SEGMENTS } from './order';
import { findMissingRegister, isIndexModeOn } from './registers';

/** A finding in words. If it is thrown, the wave stops before the instruction, and can go on once it is dismissed. */
export class SanitizerFault extends KernelFault {
  readonly kind: FindingKind;

  constructor(
    finding: Finding,
    describePlace: DescribePlace,
    /** Lets every repeat of this finding pass. */
    readonly dismiss: () => void,
  ) {
    super(finding.wave, finding.lane, { pc: finding.wave.pc, text: finding.describe() }, describePlace);
    this.kind = finding.kind;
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
  readonly inFlight: InFlight;
}

export class Sanitizer implements Monitor {
  private readonly factsByPc = new Map<number, Facts>();
  private readonly factsById: Facts[] = [];
  private readonly waves = new Map<number, WaveState>();
  private readonly dismissed: Set<string>;
  private checker: MemoryChecker;

  constructor(
    private readonly memory: DeviceMemory,
    private readonly plan: DispatchPlan,
    private readonly describePlace: DescribePlace,
    private readonly options: SanitizerOptions,
  ) {
    this.dismissed = options.dismissed ?? new Set();
    this.checker = this.createChecker();
  }

  /** Makes the waves of a new workgroup object known. */
  register({ waves }: Workgroup): void {
    const group = createGroupHistory();
    for (const wave of waves) {
      const inFlight = new InFlight(wave, this.plan.machine, this.describePlace, this.report);
      this.waves.set(wave.storage, { wave, group, inFlight, stores: 'none', reachedLds: false });
    }
  }

  start({ waves }: Workgroup): void {
    if (this.checker.order.segmentCount > MOST_SEGMENTS / 2) this.forget();
    for (const wave of waves) {
      const state = this.stateOf(wave.storage);
      state.group.order = new GroupOrder();
      state.group.isComplete = true;
      state.stores = 'none';
      this.clearLoads(state);
    }
  }

  /** For when the dispatch has been set back to an earlier state: what is remembered may be the future. */
  forget(): void {
    this.checker = this.createChecker();
    for (const state of this.waves.values()) {
      Object.assign(state.group, createGroupHistory(), { isComplete: false });
      state.stores = 'fenced';
      this.clearLoads(state);
    }
  }

  watches(pc: number): boolean {
    const facts = this.factsAt(pc);
    const switchesIndexMode = facts.instruction?.mnemonic.startsWith('s_set_gpr_idx') ?? false;
    const isFence = facts.awaitsStores || facts.invalidatesCache;
    return facts.queues.length > 0 || isFence || facts.isIndexed || switchesIndexMode || facts.namesMissingRegister;
  }

  before(storage: number, pc: number): void {
    const state = this.stateOf(storage);
    const facts = this.factsAt(pc);
    const { wave, inFlight } = state;
    const mayMiss = facts.namesMissingRegister || facts.isIndexed || isIndexModeOn(wave, this.plan);
    const missing = mayMiss && findMissingRegister(wave, facts, this.plan);
    if (missing) this.report(missing);
    state.reachedLds = false;
    if (facts.waitLimits) {
      inFlight.retire(facts.waitLimits);
      this.updateWatch(state);
    }
    inFlight.check(facts);
  }

  after(storage: number, pc: number): void {
    const state = this.stateOf(storage);
    const facts = this.factsAt(pc);
    const { order } = state.group;
    if (facts.awaitsStores && state.stores === 'unfenced') state.stores = 'fenced';
    if (facts.invalidatesCache) order.acquiredAt = order.observedAt;
    state.inFlight.issue(facts, state.reachedLds);
    this.updateWatch(state);
  }

  interest(): 'shared' {
    return 'shared';
  }

  access(storage: number, access: WatchedAccess): void {
    this.checker.check(this.stateOf(storage), this.factsAt(access.pc), access);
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
    const { memory, plan, describePlace } = this;
    return new MemoryChecker({
      memory,
      plan,
      describePlace,
      report: this.report,
      factsWithId: (id) => this.factsById[id],
    });
  }

  private clearLoads(state: WaveState): void {
    state.inFlight.clear();
    this.updateWatch(state);
  }

  private updateWatch({ wave, inFlight }: { wave: Wave; inFlight: InFlight }): void {
    wave.isWatched = !inFlight.isEmpty || isIndexModeOn(wave, this.plan);
  }

  private stateOf(storage: number): WaveState {
    const state = this.waves.get(storage);
    if (!state) throw new Error(`no wave has its storage at ${storage}`);
    return state;
  }

  private factsAt(pc: number): Facts {
    let facts = this.factsByPc.get(pc);
    if (!facts) {
      const instruction = decode(this.plan.machine, this.memory.words(pc, LONGEST_INSTRUCTION_WORDS), 0);
      facts = factsOf(instruction, this.plan, pc, this.factsById.length);
      this.factsById.push(facts);
      this.factsByPc.set(pc, facts);
    }
    return facts;
  }
}
