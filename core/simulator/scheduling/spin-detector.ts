/** Tells a workgroup that waits for another from one that just has much to do. */
import { FIRST_AGPR, Scalar } from '../../isa/registers';
import type { DispatchPlan } from '../plan';
import type { Wave } from '../wave';

/** `repeats`: a wave is back in a state that it had before. `overdue`: no such sign, but others are due a turn. */
export type Verdict = 'works' | 'repeats' | 'overdue';

/** Plain data. Effort is counted in passes over a workgroup's waves. */
export interface SpinDetector {
  effort: number;
  nextCheck: number;
  samples: { readonly checksum: number; readonly pc: number }[];
  /** The code in which a wave last went round in circles. */
  circle: { readonly start: number; readonly end: number } | undefined;
  /** The effort after which a workgroup is overdue. It shrinks for as long as none finishes. */
  patience: number;
}

/** A pass in which a wave used up its quantum counts as this many that ended at barriers or in sleep. */
const LONG_PASS = 256;
const FULL_PATIENCE = 2048 * LONG_PASS;
const LEAST_PATIENCE = 16 * LONG_PASS;

export function createSpinDetector(): SpinDetector {
  return { effort: 0, nextCheck: LONG_PASS, samples: [], circle: undefined, patience: FULL_PATIENCE };
}

/** Takes note of one more pass over an unfinished workgroup, in which `wave` ran last. */
export function judgePass(detector: SpinDetector, wave: Wave, wasLong: boolean, plan: DispatchPlan): Verdict {
  detector.effort += wasLong ? LONG_PASS : 1;
  if (detector.effort < detector.nextCheck) return 'works';
  // Checks grow ever rarer, so that they cost a busy workgroup next to nothing.
  detector.nextCheck = detector.effort + Math.max(LONG_PASS, detector.effort >> 3);
  if (repeats(detector, wave.pc, checksumOf(wave, plan))) return 'repeats';
  return detector.effort < detector.patience ? 'works' : 'overdue';
}

/**
 * In the debugging mode a quantum ends anywhere in a loop, and it takes many for two to end at one place. After that,
 * it is enough that a wave stays inside the same loop.
 */
function repeats(detector: SpinDetector, pc: number, checksum: number): boolean {
  const { samples, circle } = detector;
  const isInCircle = (place = 0): boolean => circle !== undefined && circle.start <= place && place < circle.end;
  if (isInCircle(pc) && isInCircle(samples.at(-1)?.pc)) return true;
  const earlier = samples.findIndex((sample) => sample.checksum === checksum);
  samples.push({ checksum, pc });
  if (earlier < 0) return false;
  const places = samples.slice(earlier).map((sample) => sample.pc);
  detector.circle = { start: Math.min(...places), end: Math.max(...places) };
  return true;
}

/** Starts afresh for the next workgroup. */
export function endTurn(detector: SpinDetector, reason: Verdict | 'finished'): void {
  detector.effort = 0;
  detector.nextCheck = LONG_PASS;
  if (detector.samples.length > 0) detector.samples = [];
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
