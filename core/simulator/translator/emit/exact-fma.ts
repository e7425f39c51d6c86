/** Fused multiply-add for hosts that have none. Compiled code calls it for each lane. */
import { directedFma } from '../../../isa/semantics/values/directed-rounding';
import { Rounding } from '../../../isa/semantics/values/float-format';

export const fusedMultiplyAdd32 = (a: number, b: number, c: number): number => fused(a, b, c, 32);

export const fusedMultiplyAdd64 = (a: number, b: number, c: number): number => fused(a, b, c, 64);

function fused(a: number, b: number, c: number, bits: number): number {
  if (!Number.isFinite(a) || !Number.isFinite(b)) return a * b + c;
  // A finite product can't cancel an infinite addend, even if it would overflow.
  return Number.isFinite(c) ? directedFma(a, b, c, bits, Rounding.nearestEven) : c + c;
}
