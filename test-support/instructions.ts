/** Single instructions for tests, without the rest of the assembler. */
import { assembleInstruction } from '../core/assembler/gas/instruction/assemble-instruction';
import type { ExpressionReader } from '../core/assembler/gas/instruction/expression-reader';
import { defaultMachine, type Machine } from '../core/isa/target';
import { targetNamed } from '../core/isa/targets';

const FLOAT = /-?\d+(\.\d*(e[-+]?\d+)?|e[-+]?\d+)/y;
const INTEGER = /-?(0x[\da-f]+|\d+)/iy;
const BITWISE_OR = /[(\s]*\d[\d\s()]*\|[\d\s()|]*/y;
const SYMBOL = /[a-z_.][\w.@]*/iy;

/** Reads a number, the `4|8192` that `s_version` turns into, or a name, which is never known. */
const readNumberOrName: ExpressionReader<string> = (text, offset, primaryOnly) => {
  const at = (pattern: RegExp) => {
    pattern.lastIndex = offset;
    return pattern.exec(text)?.[0];
  };
  const float = at(FLOAT);
  if (float) return { value: Number(float), end: offset + float.length };
  const bits = primaryOnly ? undefined : at(BITWISE_OR);
  if (bits) return { value: (bits.match(/\d+/g) ?? []).map(BigInt).reduce((a, b) => a | b), end: offset + bits.length };
  const integer = at(INTEGER);
  if (integer) {
    return { value: integer[0] === '-' ? -BigInt(integer.slice(1)) : BigInt(integer), end: offset + integer.length };
  }
  const name = at(SYMBOL);
  if (name) return { value: { reference: name }, end: offset + name.length };
  return { error: { code: 'syntax/expression', message: 'expected a value', start: offset, end: offset + 1 } };
};

export function machineOf(machine: Machine | string) {
  return typeof machine === 'string' ? defaultMachine(targetNamed(machine)) : machine;
}

export function assembleText(text: string, machine: Machine | string) {
  return assembleInstruction(text, machineOf(machine), readNumberOrName);
}

export function instructionOf(text: string, machine: Machine | string) {
  const result = assembleText(text, machine);
  if ('error' in result) throw new Error(`${text}: ${result.error.message}`);
  return result.instruction;
}
