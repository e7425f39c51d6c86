/** Finds waves that poll memory for ever: a lock that nobody releases, or a flag that nobody can set. */
import { createHash } from 'node:crypto';
import { countOf } from '../../support/wording';
import { describePositions } from '../reports';
import type { Scheduler } from './scheduler';
import { checksumOf } from './spin-detector';
import type { Wave } from '../wave';

interface Evidence {
  readonly memoryDigest: string;
  /** For each wave that has yet to repeat itself, the states that it was seen in. */
  readonly unproven: Map<Wave, Set<number>>;
  samples: number;
  /** The scheduler's round at the last sample. */
  round: number;
}

/** After this many samples without a result, the watch starts again. */
const MOST_SAMPLES = 256;

/** A run is deadlocked once every wave has come back to an earlier state while memory stayed the same. */
export class DeadlockWatch {
  private evidence: Evidence | undefined;
  /** Each attempt reads all memory, so after a failed one the next waits as long again as the run has taken. */
  private nextAttemptRound = 0;

  constructor(
    private readonly scheduler: Scheduler,
    /** By any thread. */
    private readonly unfinishedCount: number,
  ) {}

  /** To be called between slices of a run that has all workgroups to itself. Returns the report of a deadlock. */
  check(): string | undefined {
    const { isSpinning, state } = this.scheduler;
    if (!isSpinning || state.rounds < this.nextAttemptRound) {
      this.evidence = undefined;
      return undefined;
    }
    this.evidence ??= this.startEvidence();
    const { evidence } = this;
    // Between the starts of two rounds, every wave has had a turn.
    if (state.rounds < evidence.round + 2) return undefined;
    this.sample(evidence);
    if (evidence.unproven.size > 0 && evidence.samples < MOST_SAMPLES) return undefined;
    this.nextAttemptRound = 2 * state.rounds;
    return evidence.unproven.size === 0 && evidence.memoryDigest === this.memoryDigest() ? this.report() : undefined;
  }

  private startEvidence(): Evidence {
    const waves = this.scheduler.resident.flatMap((group) => group.waves);
    const unproven = new Map(waves.map((wave) => [wave, new Set<number>()]));
    const evidence = { memoryDigest: this.memoryDigest(), unproven, samples: 0, round: 0 };
    this.sample(evidence);
    return evidence;
  }

  private sample(evidence: Evidence): void {
    for (const [wave, seen] of evidence.unproven) {
      const checksum = checksumOf(wave, this.scheduler.dispatch.plan);
      if (seen.has(checksum)) evidence.unproven.delete(wave);
      seen.add(checksum);
    }
    evidence.samples++;
    evidence.round = this.scheduler.state.rounds;
  }

  private memoryDigest(): string {
    const { dispatch, resident } = this.scheduler;
    const hash = createHash('sha1');
    const step = 1 << 30;
    for (const { start, end } of dispatch.memory.allocations) {
      // A hash takes less than 2 GiB at a time.
      for (let from = start; from < end; from += step)
        hash.update(dispatch.memory.bytes(from, Math.min(step, end - from)));
    }
    for (const { lds, waves } of resident) {
      hash.update(lds);
      for (const { scratch } of waves) hash.update(scratch);
    }
    return hash.digest('hex');
  }

  private report(): string {
    const { dispatch, resident } = this.scheduler;
    const pending = this.unfinishedCount - resident.length;
    const noRoom = `${countOf(pending, 'workgroup')} cannot start, since the device holds ${resident.length} at a time`;
    return [
      'deadlock: every wave goes round a loop in which nothing changes',
      ...describePositions(resident, dispatch.options.describePlace),
      ...(pending > 0 ? [noRoom] : []),
    ].join('\n');
  }
}
