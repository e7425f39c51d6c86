import { type DataType, VOID } from '../../object/dwarf/types';
import { C_TYPES } from '../expression/syntax';
import { isFloat, isSigned, sizeOf } from '../expression/value';

/** The types that expressions know, whether or not the program uses them. */
export function builtInType(name: string): DataType | undefined {
  if (name === 'void') return VOID;
  if (name === 'bool') return { kind: 'base', name, size: 1, encoding: 'boolean' };
  const type = C_TYPES.get(name);
  if (!type) return undefined;
  const floatEncoding = type === 'bf16' ? 'bfloat' : 'float';
  const encoding = isFloat(type) ? floatEncoding : isSigned(type) ? 'signed' : 'unsigned';
  return { kind: 'base', name, size: sizeOf(type), encoding, isCharacter: name.endsWith('char') };
}
