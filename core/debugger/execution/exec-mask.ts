import { Scalar } from '../../isa/registers';
import type { Wave } from '../../simulator/wave';

export function isActive(wave: Wave, lane: number): boolean {
  return (((wave.scalars[Scalar.execLo + (lane >> 5)] ?? 0) >>> (lane & 31)) & 1) === 1;
}

export function isAnyActive({ scalars }: Wave, waveSize: number): boolean {
  return scalars[Scalar.execLo] !== 0 || (waveSize > 32 && scalars[Scalar.execHi] !== 0);
}

export function activeLanes(wave: Wave, waveSize: number): number[] {
  const lanes = [];
  for (let lane = 0; lane < waveSize; lane++) {
    if (isActive(wave, lane)) lanes.push(lane);
  }
  return lanes;
}

export function deactivate(wave: Wave, lane: number): void {
  const register = Scalar.execLo + (lane >> 5);
  wave.scalars[register] = (wave.scalars[register] ?? 0) & ~(1 << (lane & 31));
}
