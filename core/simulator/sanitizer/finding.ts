import type { Wave } from '../wave';

export const FINDING_KINDS = ['ldsRace', 'globalRace', 'inFlight', 'unwrittenLds', 'outOfRange'] as const;

/** The debugger looks for these itself, and reports them as it does the sanitizer's. */
export const FLOAT_FINDING_KINDS = ['nan', 'infinity'] as const;

export type FloatFindingKind = (typeof FLOAT_FINDING_KINDS)[number];

export type FindingKind = (typeof FINDING_KINDS)[number] | FloatFindingKind;

export function isFindingKind(name: string): name is FindingKind {
  return [...FINDING_KINDS, ...FLOAT_FINDING_KINDS].some((kind) => kind === name);
}

/** A mistake that a wave is about to make, at its `pc`. */
export interface Finding {
  readonly kind: FindingKind;
  readonly wave: Wave;
  readonly lane: number | undefined;
  /** The other instruction that has a part in it. */
  readonly otherPc?: number;
  /** Of a race, the earlier access and a byte that both reach. */
  readonly race?: Race;
  /** Called only for a finding that is reported, since most are repeats. */
  describe(): string;
}

export interface Race {
  readonly pc: number;
  readonly verb: 'read' | 'wrote';
  readonly groupIndex: number;
  readonly waveIndex: number;
  readonly lane: number | undefined;
  /** An offset in the LDS, or else a linear address. */
  readonly address: number;
}

export type ReportFinding = (finding: Finding) => void;

/** As findings name whoever does something. */
export function describeActor(waveName: string, lane: number | undefined): string {
  return lane === undefined ? `wave ${waveName}` : `lane ${lane} of wave ${waveName}`;
}
