import type { Encoding, ModifierSpec } from '../opcode';
import { refuse, requireRange } from '../refusal';
import type { ModifierArgument, WrittenModifier } from '../statement';

/** How one modifier is written. */
export interface ModifierSyntax {
  /** Returns the field's value. `encoding.modifiers` holds those that were written before this one. */
  readonly parse: (written: WrittenModifier, spec: ModifierSpec, encoding: Encoding) => number;
  /** Returns the whole text, which is empty where LLVM prints nothing. */
  readonly print: (value: number, spec: ModifierSpec, encoding: Encoding) => string;
}

export function numberIn(written: WrittenModifier, lowest: number, highest: number): number {
  return requireRange(written, written.name, written.value, lowest, highest);
}

export function entriesOf({ value }: WrittenModifier): readonly ModifierArgument[] {
  return typeof value === 'object' ? value : value === undefined ? [] : [value];
}

/** Packs a list of `count` lane numbers of `bits` bits each, as `quad_perm` and `dpp8` have. */
export function packLanes(written: WrittenModifier, count: number, bits: number): number {
  const lanes = entriesOf(written);
  if (lanes.length !== count) refuse(written, 'modifier', `${written.name} takes a list of ${count} lanes`);
  return lanes.reduce<number>(
    (packed, lane, index) => packed | (requireRange(written, 'a lane', lane, 0, count - 1) << (index * bits)),
    0,
  );
}

export function printLanes(value: number, count: number, bits: number): string {
  return `[${Array.from({ length: count }, (_, index) => (value >> (index * bits)) & (count - 1)).join()}]`;
}
