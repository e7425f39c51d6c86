/** What inline constants and literals stand for, which depends on the operand that they fill. */
import { inlineFloatBits } from '../../constants';
import type { Operand } from '../../instruction';
import type { DataType } from '../values/data-types';
import { type Int, int, long } from '../values/int';

/** The bits of a constant operand, 64 for a 64-bit type and otherwise 32. Undefined for other operands. */
export function constantBits(operand: Operand, type: DataType): Int | undefined {
  const { value } = operand;
  const isWide = type.bits === 64;
  switch (value.kind) {
    case 'inlineInteger':
    case 'immediate':
      return isWide ? long(value.value) : int(value.value);
    case 'inlineFloat':
      return (isWide ? long(0) : int(0)).constant(inlineFloatBits(value.value, operand.type));
    case 'literal':
      if (!isWide) return int(value.value);
      if (type.name === 'f64') return long(BigInt(value.value) << 32n);
      return long(type.isSigned ? value.value | 0 : value.value);
    default:
      return undefined;
  }
}
