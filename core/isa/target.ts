/** Families of encodings. Tables are keyed by these; other code asks for a feature. */
export type Generation = 'gfx9' | 'gfx10' | 'gfx11' | 'gfx12';

/** Targets with the same pipeline have the same hazards. */
export type Pipeline = 'gcn5' | `cdna${1 | 2 | 3 | 4}` | `rdna${1 | 2 | 3 | 3.5 | 4}`;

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
  | 'architectedFlatScratch'
  /** A target id may switch replay on page faults: `:xnack+`, `:xnack-`. */
  | 'xnack'
  /** A target id may switch error correction in on-chip memory: `:sramecc+`, `:sramecc-`. */
  | 'sramecc'
  /** One code object serves a whole family, as `gfx11-generic` does. */
  | 'generic'
  /** Tuples of vector registers must start at an even number. */
  | 'alignedVectorTuples'
  /** Vector memory is steered by `sc0`, `sc1` and `nt` rather than `glc` and `slc`. */
  | 'scopeCacheBits'
  /** Atomic f32 additions in device memory keep denormals. */
  | 'denormalFloatAtomics'
  /** DPP works on 64-bit operands, with `row_newbcast`. */
  | 'wideDpp'
  /** A scratch access may have neither a VGPR nor an SGPR in its address. */
  | 'scratchWithoutAddress'
  /** A scratch access may have both. */
  | 'scratchWithBothAddresses'
  /** fp8 and bf8 have no infinity and no -0, whose code is NaN, and their bias is one more than usual. */
  | 'fnuzFloats'
  /** Dot products take f16 denormals for zero. */
  | 'flushingDots'
  /** MFMA on 16-bit floats takes all denormals for zero. */
  | 'flushingMfma'
  /** MFMA results saturate if MODE has FP16_OVFL set. */
  | 'saturatingMfma'
  /** `s_max` counts equal operands as a choice of the first, and so sets SCC. */
  | 'maxPrefersFirst'
  /** The device has several chiplets, and a hardware register says which one runs the wave. */
  | 'chiplets'
  /** `s_getreg` can read a cycle counter. */
  | 'cycleRegister'
  /** `s_waitcnt_depctr` has `depctr_hold_cnt`. */
  | 'holdCounter'
  /** 16-bit operands can name a half of a register: `v0.l`, `v0.h`. */
  | 'registerHalves'
  /** Two compute units form a workgroup processor and can share their LDS. */
  | 'workgroupProcessors';

export type WaveSize = 32 | 64;

export interface Target {
  /** The processor as LLVM names it: `gfx1201`, `gfx11-generic`. */
  readonly name: string;
  readonly generation: Generation;
  readonly pipeline: Pipeline;
  readonly features: ReadonlySet<Feature>;
  /** The low byte of `e_flags` in a code object. */
  readonly elfMachine: number;
  /** Targets with the same name here have the same instructions. */
  readonly instructionSet: string;
  readonly limits: Limits;
}

export interface Limits {
  /** How many of s0, s1, ... an instruction can name. */
  readonly sgprs: number;
  /** Where SGPRs limit occupancy: how many a SIMD has, and the step in which a wave gets them. */
  readonly sgprFile: { readonly size: number; readonly granule: number } | undefined;
  /** Vector registers per lane of a SIMD, and the step in which a wave gets them, counted for wave64. */
  readonly vgprFile: { readonly size: number; readonly granule: number };
  readonly wavesPerSimd: number;
  readonly simdsPerComputeUnit: number;
  /** The most that one workgroup can have, which is also what one compute unit has. */
  readonly ldsBytes: number;
  readonly ldsGranuleBytes: number;
  /** Scalar registers and literals that one vector instruction can read. */
  readonly constantBusReads: number;
  /** Separate address operands of one image instruction; 0 if addresses must be consecutive. */
  readonly separateImageAddresses: number;
}

/** A processor with the settings written after it, as in `gfx90a:sramecc+:xnack-`. Absent means either. */
export interface TargetId {
  readonly target: Target;
  readonly xnack?: boolean;
  readonly sramecc?: boolean;
}

/** All that decides how an instruction is encoded and what it does. */
export interface Machine {
  readonly target: Target;
  readonly waveSize: WaveSize;
  /** The target id's setting, where code has one. With error correction, 16-bit loads clear the other half. */
  readonly sramecc?: boolean;
}

export function defaultWaveSize(target: Target): WaveSize {
  return target.features.has('wave32') ? 32 : 64;
}

export function defaultMachine(target: Target): Machine {
  return { target, waveSize: defaultWaveSize(target) };
}

/** The vector register file as a wave of this size sees it: half the lanes leave twice the registers. */
export function vectorFile({ target, waveSize }: Machine): Limits['vgprFile'] {
  const { size, granule } = target.limits.vgprFile;
  const scale = 64 / waveSize;
  return { size: size * scale, granule: granule * scale };
}

/** The step in which a kernel descriptor counts vector registers. */
export function descriptorVgprGranule({ target, waveSize }: Machine): number {
  return waveSize === 32 || target.features.has('unifiedVectorFile') ? 8 : 4;
}
