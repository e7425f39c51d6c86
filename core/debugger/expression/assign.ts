import type { ElementTypeName } from '../../launch/data/element-types';
import { UserError } from '../../support/errors';
import { toNumber } from './operators';
import { bytesOfNumber, isFloat, type Location, type NumberValue, numberOf, sizeOf, type Value } from './value';

/** The bytes that `target = value` stores. Untyped bits take a float's own bits, as they would in assembly. */
export function bytesToAssign(target: Value, value: Value): { location: Location; bytes: Uint8Array } {
  if (target.kind === 'typed') return target.bytesToAssign(value);
  if (target.kind !== 'number' || !target.location) {
    throw new UserError('only a register or a single value in memory can be changed');
  }
  const number = toNumber(value);
  const floatType = sizeOf(target.type) === 8 ? 'f64' : sizeOf(target.type) === 4 ? 'f32' : 'f16';
  const type = target.role && isFloat(number.type) ? floatType : target.type;
  return { location: target.location, bytes: bytesOfAssigned(type, number) };
}

/** Throws for an integer that doesn't fit. */
export function bytesOfAssigned(type: ElementTypeName, { value }: NumberValue): Uint8Array {
  const bits = sizeOf(type) * 8;
  if (typeof value === 'bigint' && !isFloat(type)) checkFit(value, bits);
  return bytesOfNumber(numberOf(type, value));
}

/** With a sign or without. */
export function checkFit(value: bigint, bits: number): void {
  const fits = value === BigInt.asIntN(bits, value) || value === BigInt.asUintN(bits, value);
  if (!fits) throw new UserError(`${value} does not fit in ${bits} bits`);
}
