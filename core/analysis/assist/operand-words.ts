/** The fixed words that an opcode takes. They come from asking the printer for each value, so no list is kept twice. */
import type { ImmediateNotation } from '../../isa/instruction';
import { printModifier } from '../../isa/modifiers/modifiers';
import { FLAG_MODIFIERS, spellingsOf } from '../../isa/modifiers/names';
import type { ModifierSpec, Opcode } from '../../isa/opcode';
import { hardwareRegistersOf } from '../../isa/symbolic/hardware-registers';
import { printImmediate } from '../../isa/symbolic/immediates';
import type { Machine, Target } from '../../isa/target';

/** No field with named values has more than this many. */
const MOST_VALUES = 256;
const DELAY_FIELD_SHIFTS = [0, 4, 7];

/** As they start in the source: `glc`, `offset:`. */
export function modifierWords(opcode: Opcode): string[] {
  return opcode.modifiers.flatMap(({ name }) =>
    spellingsOf(name).map((word) => (FLAG_MODIFIERS.includes(name) || word.endsWith('_mirror') ? word : `${word}:`)),
  );
}

/** The names that may follow `modifier:`, such as `SCOPE_DEV`. */
export function modifierValues(modifier: string, opcode: Opcode, machine: Machine): string[] {
  const spec = opcode.modifiers.find(({ name }) => name === modifier);
  if (spec === undefined) return [];
  const printed = valuesOf(spec).map((value) =>
    printModifier(spec, { opcode, machine, words: [], modifiers: { [modifier]: value } }),
  );
  return printed
    .flatMap((text) => /:(\[?[A-Z][\w,]*\]?)$/.exec(text)?.[1] ?? [])
    .filter((name) => !name.endsWith('undefined'));
}

/** What an operand in this notation can start with: `vmcnt`, `hwreg`, `mrt0`. */
export function notationWords(notation: ImmediateNotation, target: Target): string[] {
  return samplesOf(notation, target)
    .flatMap((text) => text.match(/\b[a-z]\w*(?=\(|$)/g) ?? [])
    .filter((word) => !word.startsWith('invalid'));
}

/** The names that may stand inside `call(...)`. */
export function callArguments(call: string, notation: ImmediateNotation, target: Target): string[] {
  if (notation === 'hwreg') return [...hardwareRegistersOf(target).keys()];
  const terms = samplesOf(notation, target).flatMap((text) => text.split(' | '));
  return terms.filter((term) => term.startsWith(`${call}(`)).flatMap((term) => term.match(/\b[A-Z]\w+/g) ?? []);
}

function samplesOf(notation: ImmediateNotation, target: Target): string[] {
  const numbers = Array.from({ length: MOST_VALUES }, (_, value) => value);
  const values =
    notation === 'delay'
      ? DELAY_FIELD_SHIFTS.flatMap((shift) => numbers.slice(0, 16).map((value) => value << shift))
      : numbers;
  return notation === 'attribute' ? [] : values.map((value) => printImmediate(value, notation, target));
}

function valuesOf({ field }: ModifierSpec): number[] {
  return 2 ** field.width > MOST_VALUES ? [] : Array.from({ length: 2 ** field.width }, (_, value) => value);
}
