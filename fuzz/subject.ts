/** What is fuzzed, and what counts as a find. */
import { UserError } from '../core/support/errors';
import { type Random, seededRandom } from '../test-support/random';

export interface Case {
  /** Saved with a find, for people to read. */
  readonly input: string | Uint8Array;
  /** May throw a `UserError`; anything else is a find. */
  run(): unknown;
}

/** Makes a case that depends on the random numbers alone. */
export type Subject = (random: Random) => Case;

/** Loaded on demand, so that one which needs clang holds up no other. */
export const SUBJECTS: Readonly<Record<string, (folder: string) => Promise<Subject>>> = {
  gas: async () => (await import('./subjects/sources')).gas(),
  preprocessor: async () => (await import('./subjects/sources')).preprocessor(),
  sp3: async () => (await import('./subjects/sources')).sp3(),
  decoder: async () => (await import('./subjects/machine-code')).decoder,
  simulator: async () => (await import('./subjects/machine-code')).simulator,
  elf: async () => (await import('./subjects/objects')).elf(),
  dwarf: async (folder) => (await import('./subjects/objects')).dwarf(folder),
  expressions: async () => (await import('./subjects/expressions')).expressions(),
  launch: async (folder) => (await import('./subjects/launches')).launch(folder),
  npy: async (folder) => (await import('./subjects/launches')).npy(folder),
};

/** A listener for dispatches whose output is of no interest. */
export const SILENT = { warning: () => {}, export: () => {}, print: () => {} };

export function caseOf(subject: Subject, seed: number): Case {
  // Neighbouring seeds would start with nearly the same numbers.
  return subject(seededRandom(Math.imul(seed ^ (seed >>> 15), 0x9e37_79b1) ^ Math.imul(seed, seed)));
}

/** A refusal is a fine answer to bad input. */
export async function allowingRefusal(work: () => unknown): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
  }
}
