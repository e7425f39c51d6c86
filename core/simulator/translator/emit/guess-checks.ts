/**
 * Decides when a block checks the guesses of its accesses. A wrong one sends the wave to another version of the
 * block, so all checks come before the first store. An address that is not known by then does without its guess.
 */
import type { WaveSize } from '../../../isa/target';
import { varyingWordsOf } from '../flow/address';
import type { Access, Block, Guess } from '../flow/block';
import { maskOf } from '../graph/graph';
import { isWide, type Node, walk } from '../graph/node';
import type { PatternedAccess, Placement } from '../memory/direct';
import { evenPattern } from '../memory/pattern';
import type { Probe } from './probe';

export interface Checks {
  readonly probes: Probe[];
  readonly placements: Placement[];
}

export class GuessChecks {
  private readonly patterned = new Map<Access, PatternedAccess>();
  private readonly placements = new Map<Access, Placement>();
  /** What each probe finds, by what it looks at. */
  private readonly bases = new Map<string, Node>();
  private isTooLate = false;

  constructor(
    private readonly block: Block,
    private readonly waveSize: WaveSize,
  ) {}

  patternedOf(access: Access): PatternedAccess | undefined {
    return this.patterned.get(access);
  }

  placementOf(access: Access): Placement | undefined {
    return this.placements.get(access);
  }

  /** To be asked for each access in turn. When any check is due, all that can be are made, so as to share a pass. */
  dueBefore(next: Access): Checks {
    const checks: Checks = { probes: [], placements: [] };
    const hasEffect = next.kind !== 'load';
    if (this.isTooLate || !(hasEffect || this.isUnchecked(next))) return checks;
    this.isTooLate = hasEffect;

    const remaining = this.block.accesses.slice(this.block.accesses.indexOf(next));
    const unchecked = remaining.filter((access) => this.isUnchecked(access));
    if (unchecked.length === 0) return checks;
    const results = remaining.flatMap(({ kind, parts }) => (kind === 'store' ? [] : parts));
    const unknown = new Set(results.flatMap(({ words }) => words));
    for (const access of unchecked) {
      const { address, when, guess } = access;
      if (!when || !guess || dependsOn([address.varying, address.uniform, when], unknown)) continue;
      this.addChecks(checks, access, when, guess);
    }
    return checks;
  }

  private isUnchecked(access: Access): boolean {
    return access.guess !== undefined && !this.patterned.has(access);
  }

  private addChecks(checks: Checks, access: Access, when: Node, guess: Guess): void {
    const { graph } = this.block;
    const { varying, uniform, offset } = access.address;
    const zero = graph.constant('i32', 0);
    const equalLanes = evenPattern(this.waveSize, 0);
    const words = varyingWordsOf(graph, access.address);
    // Another version of the block may have had the address in a register, and knew less about it.
    const pattern = words.length === 0 ? equalLanes : guess.pattern;
    const [low = zero, high = zero] = words.map((word, position) =>
      position === 0
        ? this.baseOf(checks, { word, when, pattern, mustNotWrap: isWide(varying) })
        : this.baseOf(checks, { word, when, pattern: equalLanes, mustNotWrap: false }),
    );
    const base = isWide(varying) ? graph.operation('pair', 'i64', low, high) : low;
    const address = {
      varying: graph.constant(varying.type, 0),
      uniform: graph.operation('add', uniform.type, uniform, base),
      offset,
    };
    const patterned = { ...access, address, guess: { ...guess, pattern } };
    this.patterned.set(access, patterned);
    if (access.kind !== 'load') return;
    const mask = maskOf(graph, when, this.waveSize);
    const placement: Placement = { kind: 'placement', access: patterned, mask, start: graph.loaded(true) };
    this.placements.set(access, placement);
    checks.placements.push(placement);
  }

  private baseOf(checks: Checks, probe: Omit<Probe, 'base'>): Node {
    const key = [probe.word.id, probe.when.id, probe.mustNotWrap, ...probe.pattern.offsets].join();
    let base = this.bases.get(key);
    if (!base) {
      base = this.block.graph.loaded(true);
      this.bases.set(key, base);
      checks.probes.push({ ...probe, base });
    }
    return base;
  }
}

function dependsOn(roots: readonly Node[], sources: ReadonlySet<Node>): boolean {
  let depends = false;
  walk(roots, (node) => !(depends ||= sources.has(node)));
  return depends;
}
