/** Tells a workgroup that waits for another from one that just has much to do. */
import { FIRST_AGPR, Scalar } from '../isa/registers';
import type { DispatchPlan } from './plan';
import type { Wave } from './wave';

/** `repeats`: a wave is back in a state that it had before. `overdue`: no such sign, but others are due a turn. */
export type Verdict = 'works' | 'repeats' | 'overdue';

/** Plain data. Effort is counted in passes over a workgroup's waves. */
export interface SpinDetector {
  effort: number;
  nextCheck: number;
  checksums: number[];
  /** The effort after which a workgroup is overdue. It shrinks for as long as none finishes. */
  patience: number;
}

/** A pass in which a wave used up its quantum counts as this many that ended at barriers or in sleep. */
const LONG_PASS = 256;
const FULL_PATIENCE = 2048 * LONG_PASS;
const LEAST_PATIENCE = 16 * LONG_PASS;

export function createSpinDetector(): SpinDetector {
  return { effort: 0, nextCheck: LONG_PASS, checksums: [], patience: FULL_PATIENCE };
}

/** Takes note of one more pass over an unfinished workgroup, in which `wave` ran last. */
export function judgePass(detector: SpinDetector, wave: Wave, wasLong: boolean, plan: DispatchPlan): Verdict {
  detector.effort += wasLong ? LONG_PASS : 1;
  if (detector.effort < detector.nextCheck) return 'works';
  // Checks grow ever rarer, so that they cost a busy workgroup next to nothing.
  detector.nextCheck = detector.effort + Math.max(LONG_PASS, detector.effort >> 3);
  const checksum = checksumOf(wave, plan);
  if (detector.checksums.includes(checksum)) return 'repeats';
  detector.checksums.push(checksum);
  return detector.effort < detector.patience ? 'works' : 'overdue';
}

/** Starts afresh for the next workgroup. */
export function endTurn(detector: SpinDetector, reason: Verdict | 'finished'): void {
  detector.effort = 0;
  detector.nextCheck = LONG_PASS;
  if (detector.checksums.length > 0) detector.checksums = [];
  if (reason === 'finished') detector.patience = FULL_PATIENCE;
  else if (reason === 'overdue') detector.patience = Math.max(LEAST_PATIENCE, detector.patience >> 2);
}

/** Of the place and the registers, apart from the clock. */
export function checksumOf({ pc, scalars, vectors }: Wave, { machine, vgprs, agprs }: DispatchPlan): number {
  const { waveSize } = machine;
  const withScalars = mix(pc, scalars, 0, Scalar.clockLo);
  const withVgprs = mix(withScalars, vectors, 0, vgprs * waveSize);
  return mix(withVgprs, vectors, FIRST_AGPR * waveSize, (FIRST_AGPR + agprs) * waveSize);
}

function mix(seed: number, words: Uint32Array, start: number, end: number): number {
  const oddMultiplier = 0x9e37_79b1;
  let checksum = seed | 0;
  for (let index = start; index < end; index++) {
    checksum = Math.imul(checksum ^ (words[index] ?? 0), oddMultiplier);
    checksum ^= checksum >>> 15;
  }
  return checksum;
}
