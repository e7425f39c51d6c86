/** What inline constants and literals stand for, which depends on the operand that they fill. */
import type { Operand, OperandType } from '../../instruction';
import type { DataType } from '../values/data-types';
import { doubleBits, HALF, SINGLE, singleBits } from '../values/float-format';
import { type Int, int, long } from '../values/int';

/** Hardware's 1/2π is one unit below the nearest f64. */
const DOUBLE_INVERSE_TWO_PI = 0x3fc4_5f30_6dc9_c882n;

/** The bits of a constant operand, 64 for a 64-bit type and otherwise 32. Undefined for other operands. */
export function constantBits(operand: Operand, type: DataType): Int | undefined {
  const { value } = operand;
  const isWide = type.bits === 64;
  switch (value.kind) {
    case 'inlineInteger':
    case 'immediate':
      return isWide ? long(value.value) : int(value.value);
    case 'inlineFloat':
      return isWide ? long(inlineDouble(value.value)) : int(inlineFloat(value.value, operand.type));
    case 'literal':
      if (!isWide) return int(value.value);
      if (type.name === 'f64') return long(BigInt(value.value) << 32n);
      return long(type.isSigned ? value.value | 0 : value.value);
    default:
      return undefined;
  }
}

function inlineDouble(value: number): bigint {
  return Number.isInteger(2 * value) ? doubleBits(value) : DOUBLE_INVERSE_TWO_PI;
}

/** Integer operands get the f32, even those of 16 bits. */
function inlineFloat(value: number, type: OperandType): number {
  const single = singleBits(value);
  if (type === 'bf16' || type === 'pk_bf16') return single >>> 16;
  if (type !== 'f16' && type !== 'pk_f16') return single;
  const magnitude = singleBits(Math.abs(value) * 2 ** (HALF.bias - SINGLE.bias));
  return (value < 0 ? 0x8000 : 0) | (magnitude >>> (SINGLE.fractionBits - HALF.fractionBits));
}
