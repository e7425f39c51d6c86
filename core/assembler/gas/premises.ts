/** A file may say late what decides its first line, so a pass starts from premises and reports what it found. */
import type { TargetId, WaveSize } from '../../isa/target';
import type { TargetOrigin } from '../assembly';
import type { Place } from '../builder/reporter';
import type { Expression } from './expressions/expression';

export interface Premises {
  readonly targetId: TargetId;
  readonly origin: TargetOrigin;
  readonly waveSize: WaveSize;
  /**
   * What becomes of an instruction that is valid only in the other wave size. LLVM knows only the size that it was
   * given, so it accepts wave32 code under a wave64 descriptor; a file may also have kernels of both sizes.
   */
  readonly otherWaveSize: 'refuse' | 'warn' | 'accept';
  /** Values for `Findings.guesses`, in their order. */
  readonly sizes: readonly bigint[];
}

export interface Findings {
  stated: { readonly targetId: TargetId; readonly place: Place } | undefined;
  readonly descriptorWaveSizes: Set<WaveSize>;
  readonly guesses: { readonly expression: Expression; readonly assumed: bigint; readonly place: Place }[];
}
