import type { Encoding, OperandSpec } from '../opcode';
import { BUFFER } from './buffer';
import { EXPORT } from './export';
import type { Family } from './family';
import { FLAT, GLOBAL, SCRATCH } from './flat';
import { IMAGE } from './image';
import { MATRIX } from './matrix';
import { SCALAR_MEMORY } from './scalar-memory';

const REGULAR: Family = {};

const FAMILIES = new Map<string, Family>([
  ['SMEM', SCALAR_MEMORY],
  ['MUBUF', BUFFER],
  ['MTBUF', BUFFER],
  ['VBUFFER', BUFFER],
  ['FLAT', FLAT],
  ['VFLAT', FLAT],
  ['GLOBAL', GLOBAL],
  ['VGLOBAL', GLOBAL],
  ['SCRATCH', SCRATCH],
  ['VSCRATCH', SCRATCH],
  ['MIMG', IMAGE],
  ['VIMAGE', IMAGE],
  ['VSAMPLE', IMAGE],
  ['EXP', EXPORT],
  ['VEXPORT', EXPORT],
  ['VOP3P', MATRIX],
  ['VOP3PX2', MATRIX],
]);

export function familyOfFormat(format: string): Family {
  return FAMILIES.get(format) ?? REGULAR;
}

export function presentOperands(encoding: Encoding): readonly OperandSpec[] {
  const { operands, family } = encoding.opcode;
  const { isPresent } = family;
  return isPresent === undefined ? operands : operands.filter((spec) => isPresent(spec, encoding));
}

/** 0 for an operand that is `off`. */
export function registerCount(spec: OperandSpec, encoding: Encoding): number {
  return encoding.opcode.family.registerCount?.(spec, encoding) ?? spec.counts[encoding.machine.waveSize];
}
