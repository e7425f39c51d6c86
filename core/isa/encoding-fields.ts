/** The bit fields of one encoded instruction, for showing it. */
import { hasLiteral } from './decode';
import { presentOperands } from './families/families';
import { addressFields, IMAGE } from './families/image';
import { type Field, fieldsOverlap, readPart } from './formats/field';
import type { Instruction } from './instruction';
import type { Encoding } from './opcode';
import { opcodeOf, secondHalfNamed } from './opcodes';
import type { Machine } from './target';

export interface EncodedField {
  readonly name: string;
  /** Counted from bit 0 of the first word. */
  readonly low: number;
  readonly width: number;
  /** The bits as stored. */
  readonly value: number;
}

/** From the lowest bit up, without overlaps. A field in two places appears twice, and reserved bits not at all. */
export function encodingFields(instruction: Instruction, machine: Machine): EncodedField[] {
  const { words, modifiers, dual } = instruction;
  const encoding: Encoding = { opcode: opcodeOf(instruction, machine.target), machine, words: [...words], modifiers };
  const second = dual && secondHalfNamed(machine.target, dual.mnemonic);
  const candidates = second
    ? [...halfFields(encoding, 'x'), ...halfFields({ ...encoding, opcode: second }, 'y')]
    : candidateFields(encoding);

  const chosen: Field[] = [];
  for (const field of candidates) {
    if (!chosen.some((other) => fieldsOverlap(field, other))) chosen.push(field);
  }
  const fields = chosen.flatMap(({ name, parts }) =>
    parts.map((part) => ({ name, ...part, value: readPart(part, words) })),
  );
  if (hasLiteral(instruction)) {
    fields.push({ name: 'literal', low: 32 * (words.length - 1), width: 32, value: words.at(-1) ?? 0 });
  }
  return fields.filter(({ low }) => low < 32 * words.length).sort((a, b) => a.low - b.low);
}

/** Those that the opcode uses come first, so that they win over other meanings of the same bits. */
function candidateFields(encoding: Encoding): Field[] {
  const { opcode } = encoding;
  const operands = presentOperands(encoding);
  return [
    ...opcode.layout.constants,
    ...operands.flatMap(({ place }) => (typeof place === 'string' ? [] : [place])),
    ...opcode.modifiers.map(({ field }) => field),
    ...operands.flatMap(({ flags }) => Object.values(flags).filter((flag) => flag !== undefined)),
    ...(opcode.family === IMAGE ? addressFields(encoding) : []),
    ...opcode.layout.fields.values(),
  ];
}

function halfFields(encoding: Encoding, half: 'x' | 'y'): Field[] {
  return candidateFields(encoding).map((field) =>
    field.constant === undefined ? { ...field, name: `${field.name}_${half}` } : field,
  );
}
