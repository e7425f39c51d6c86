/** Families of encodings. Tables are keyed by these; other code asks for a feature. */
export type Generation = 'gfx9' | 'gfx10' | 'gfx11' | 'gfx12';

export type Feature =
  /** Waves may have 32 lanes as well as 64. */
  | 'wave32'
  /** Accumulation registers a0..a255 exist. */
  | 'agprs'
  /** VGPRs and AGPRs share one file, split at the descriptor's accumulator offset. */
  | 'unifiedVectorFile'
  /** The three work-item ids arrive in v0, ten bits each. */
  | 'packedWorkItemIds'
  /** Workgroup ids arrive in ttmp9 and ttmp7. */
  | 'architectedSgprs'
  /** Hardware sets up scratch, so there is no private segment buffer. */
  | 'architectedFlatScratch';

export type WaveSize = 32 | 64;

export interface Target {
  /** The processor as LLVM names it: `gfx1201`, `gfx11-generic`. */
  readonly name: string;
  readonly generation: Generation;
  readonly features: ReadonlySet<Feature>;
}

/** All that decides how an instruction is encoded and what it does. */
export interface Machine {
  readonly target: Target;
  readonly waveSize: WaveSize;
}
