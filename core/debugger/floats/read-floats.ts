/** The values of an instruction's float operands in a wave. */
import { printOperand } from '../../isa/print';
import type { Machine } from '../../isa/target';
import { ELEMENT_TYPES, formatElement } from '../../launch/data/element-types';
import type { Wave } from '../../simulator/wave';
import type { FloatOperand } from './float-operands';

const scratch = new DataView(new ArrayBuffer(8));

/** As they are stored, before `-` and `| |`. Inline constants, which are all finite, give none. */
export function readFloats(wave: Wave, lane: number, float: FloatOperand, waveSize: number): number[] {
  const { operand, type, offsets } = float;
  const { value } = operand;
  if (value.kind !== 'vector' && value.kind !== 'scalar' && value.kind !== 'literal') return [];
  const wordAt = (position: number): number | undefined => {
    // A literal is the high word of an f64.
    if (value.kind === 'literal') return type === 'f64' && position === 0 ? 0 : value.value;
    const register = value.index + Math.min(position, value.count - 1);
    return value.kind === 'scalar' ? wave.scalars[register] : wave.vectors[register * waveSize + lane];
  };
  return offsets.map((offset) => {
    scratch.setUint32(0, wordAt(offset >> 2) ?? 0, true);
    if (type === 'f64') scratch.setUint32(4, wordAt((offset >> 2) + 1) ?? 0, true);
    return Number(ELEMENT_TYPES[type].read(scratch, offset & 3));
  });
}

export function formatFloats({ type }: FloatOperand, values: readonly number[]): string {
  const texts = values.map((value) => formatElement(type, value)).join(', ');
  return values.length === 1 ? texts : `{${texts}}`;
}

/** The register or constant alone, without source modifiers. */
export function nameOfOperand({ operand }: Pick<FloatOperand, 'operand'>, machine: Machine): string {
  return printOperand({ ...operand, neg: false, abs: false, sext: false }, machine);
}
