import { readField, writeField } from '../formats/field';
import { fieldNamed } from '../formats/format';
import type { OperandRole, OperandValue } from '../instruction';
import type { Encoding, Opcode, OperandSpec } from '../opcode';
import type { Statement, WrittenOperand } from '../statement';
import type { Target } from '../target';

/** What a table row can't say: how, in a group of formats, one part of an instruction depends on another. */
export interface Family {
  /** Whether an operand is there at all, given the modifiers. */
  readonly isPresent?: (spec: OperandSpec, encoding: Encoding) => boolean;
  /** How many registers an operand has where that isn't fixed. 0 means that it is `off`. */
  readonly registerCount?: (spec: OperandSpec, encoding: Encoding) => number | undefined;
  /** Whether a written tuple may have this other length as well. */
  readonly allowsCount?: (spec: OperandSpec, encoding: Encoding, count: number) => boolean;
  /** Why the operand has that many registers, or is or isn't there. */
  readonly explain?: (spec: OperandSpec, encoding: Encoding) => string | undefined;
  /** The offset's limits, where they aren't those of an unsigned field. */
  readonly offsetRange?: (opcode: Opcode, target: Target) => readonly [number, number];

  /** Words that follow the format's own, before any literal. */
  readonly extraWords?: (encoding: Encoding) => number;
  /** Decodes an operand that isn't simply in its field. */
  readonly read?: (spec: OperandSpec, encoding: Encoding) => OperandValue | undefined;

  /** Brings other ways of writing a statement into the one that the table describes. */
  readonly normalize?: <Reference>(statement: Statement<Reference>, opcode: Opcode) => Statement<Reference>;
  /** Operands that may be written `off`. The encoder leaves their fields alone. */
  readonly mayBeOff?: readonly OperandRole[];
  /** Whether the operand may be a list of separate registers. The encoder leaves its field alone then. */
  readonly takesList?: (spec: OperandSpec, target: Target) => boolean;
  /** Sets the remaining bits once the operands are in place, and refuses what breaks the family's rules. */
  readonly finish?: (encoding: Encoding, placed: readonly PlacedOperand[], statement: Statement) => void;
}

export interface PlacedOperand<Reference = unknown> {
  readonly spec: OperandSpec;
  readonly written: WrittenOperand<Reference>;
}

export function writtenWithRole(placed: readonly PlacedOperand[], role: OperandRole): WrittenOperand | undefined {
  return placed.find(({ spec }) => spec.role === role)?.written;
}

export function getField({ opcode, words }: Encoding, name: string): number {
  return readField(fieldNamed(opcode.layout, name), words);
}

export function setField({ opcode, words }: Encoding, name: string, value: number): void {
  writeField(fieldNamed(opcode.layout, name), words, value);
}

export function signedRange(width: number): [number, number] {
  return [-(2 ** (width - 1)), 2 ** (width - 1) - 1];
}

/** The range of a signed field whose negative values aren't allowed. */
export function nonNegativeRange(width: number): [number, number] {
  return [0, 2 ** (width - 1) - 1];
}
