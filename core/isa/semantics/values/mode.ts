import type { Target } from '../../target';
import { type FloatFormat, Rounding } from './float-format';

/** Where the fields of the MODE register start. */
export const ModeField = {
  /** Two bits for f32, then two for f16 and f64. */
  rounding: 0,
  /** Two bits for f32, then two for f16 and f64: keep denormal inputs, keep denormal results. */
  denormals: 4,
  dx10Clamp: 8,
  ieee: 9,
  halfOverflow: 23,
  gprIndexing: 27,
  skipVectors: 28,
  /** Three bits. */
  branchStackPointer: 29,
} as const;

/** What the MODE register asks of float arithmetic in one format. */
export interface FloatRules {
  readonly rounding: Rounding;
  readonly flushesInputs: boolean;
  readonly flushesResults: boolean;
  /** An f16 result that overflows becomes the largest finite number. */
  readonly saturatesHalves: boolean;
  /** `clamp` turns NaN into 0. */
  readonly clampsNaN: boolean;
  /** `min` and `max` give NaN for a signalling NaN, rather than their other operand. */
  readonly propagatesSignalingNaN: boolean;
  readonly allowsOutputModifier: boolean;
}

/** The rules where MODE has no say. */
export const IEEE_RULES: FloatRules = {
  rounding: Rounding.nearestEven,
  flushesInputs: false,
  flushesResults: false,
  saturatesHalves: false,
  clampsNaN: true,
  propagatesSignalingNaN: false,
  allowsOutputModifier: false,
};

/** Whether results round to nearest and denormals are kept. */
export function isPlainIeee({ rounding, flushesInputs, flushesResults }: FloatRules): boolean {
  return rounding === Rounding.nearestEven && !flushesInputs && !flushesResults;
}

export function isModeBitSet(mode: number, bit: number): boolean {
  return ((mode >>> bit) & 1) === 1;
}

export function floatRules(mode: number, target: Target, format: FloatFormat): FloatRules {
  const shift = format.bits === 32 ? 0 : 2;
  const flushesResults = !isModeBitSet(mode, ModeField.denormals + shift + 1);
  // gfx12 dropped the DX10_CLAMP and IEEE bits.
  const hasLegacyBits = target.generation !== 'gfx12';
  const ieee = hasLegacyBits && isModeBitSet(mode, ModeField.ieee);
  return {
    rounding: ((mode >>> (ModeField.rounding + shift)) & 3) as Rounding,
    flushesInputs: !isModeBitSet(mode, ModeField.denormals + shift),
    flushesResults,
    saturatesHalves: isModeBitSet(mode, ModeField.halfOverflow),
    clampsNaN: !hasLegacyBits || isModeBitSet(mode, ModeField.dx10Clamp),
    propagatesSignalingNaN: ieee,
    allowsOutputModifier: !hasLegacyBits || (flushesResults && !ieee),
  };
}
