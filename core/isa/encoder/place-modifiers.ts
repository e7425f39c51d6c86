import { didYouMean } from '../../support/suggest';
import { listOf } from '../../support/wording';
import { writeField } from '../formats/field';
import { checkHintAgainstScope } from '../modifiers/cache-policy';
import { parseModifier } from '../modifiers/modifiers';
import { isCacheBit, modifierSpelled, spellingsOf } from '../modifiers/names';
import { type ModifierSpec, modifierNamed, type Opcode } from '../opcode';
import { refuse } from '../refusal';
import type { Statement, WrittenModifier } from '../statement';
import type { Draft } from './draft';

const REQUIREMENTS: Partial<Record<string, string>> = {
  dpp_ctrl: 'a DPP pattern, such as quad_perm:[0,1,2,3] or row_shr:1',
  dpp8: 'a DPP pattern, such as dpp8:[0,1,2,3,4,5,6,7]',
  dim: 'a dimension, such as dim:SQ_RSRC_IMG_2D',
  th: 'th:TH_ATOMIC_RETURN',
};

export function takesModifier(opcode: Opcode, spelling: string): boolean {
  return specOf(opcode, spelling) !== undefined;
}

/** Refuses a statement for which no encoding has all the modifiers. */
export function refuseModifiers({ modifiers, mnemonic, mnemonicSpan }: Statement, opcodes: readonly Opcode[]): never {
  const stray = modifiers.find(({ name }) => !opcodes.some((opcode) => takesModifier(opcode, name)));
  if (stray === undefined) {
    const names = listOf([...new Set(modifiers.map(({ name }) => name))], 'and');
    return refuse(modifiers.at(-1) ?? mnemonicSpan, 'modifier', `no encoding of ${mnemonic} has ${names} together`);
  }
  const specs = opcodes.flatMap((opcode) => opcode.modifiers).filter(({ use }) => use !== 'withHalves');
  const spellings = specs.flatMap(({ name }) => spellingsOf(name));
  const suggestion = modifierSpelled(stray.name) ? '' : didYouMean(stray.name, spellings);
  const described = specs.flatMap(({ name }) => (name === 'dpp_ctrl' ? ['a DPP pattern'] : spellingsOf(name)));
  const names = [...new Set(described)];
  if (names.length === 0) refuse(stray, 'modifier', `${mnemonic} takes no modifiers`);
  const advice = suggestion || `: it takes ${listOf(names, 'and')}`;
  return refuse(stray, 'modifier', `${mnemonic} has no modifier ${stray.name}${advice}`);
}

export function placeModifiers(draft: Draft, statement: Statement): void {
  const { opcode, modifiers, words } = draft;
  const earlier: { written: WrittenModifier; spec: ModifierSpec }[] = [];
  for (const written of statement.modifiers) {
    const spec = specOf(opcode, written.name) ?? refuseModifiers(statement, [opcode]);
    // A format may come as two modifiers, one for the layout and one for the number type.
    const rival = spec.name === 'format' ? undefined : earlier.find((other) => other.spec === spec)?.written.name;
    if (rival !== undefined) {
      const problem = rival === written.name ? `${rival} is given twice` : `${written.name} rules out ${rival}`;
      refuse(written, 'modifier', problem);
    }
    const overtaken = draft.options.orderedModifiers && earlier.find((other) => isBefore(opcode, spec, other.spec));
    if (overtaken) refuse(written, 'modifier-order', `${written.name} must come before ${overtaken.written.name}`);

    const value = parseModifier(written, spec, draft);
    modifiers[spec.name] = value;
    writeField(spec.field, words, value);
    earlier.push({ written, spec });
  }

  const hint = statement.modifiers.find(({ name }) => name === 'th');
  if (hint !== undefined) checkHintAgainstScope(hint, draft);
}

export function checkRequiredModifiers({ opcode, modifiers }: Draft, statement: Statement): void {
  for (const { name, use, field } of opcode.modifiers) {
    const value = modifiers[name];
    const needsLowestBit = field.width === 1 || name === 'th';
    if (use !== 'required' || (value !== undefined && (!needsLowestBit || value % 2 === 1))) continue;
    refuse(statement.mnemonicSpan, 'modifier', `${statement.mnemonic} needs ${REQUIREMENTS[name] ?? name}`);
  }
}

function specOf(opcode: Opcode, spelling: string): ModifierSpec | undefined {
  return modifierNamed(opcode, modifierSpelled(spelling) ?? '');
}

function isBefore({ modifiers }: Opcode, first: ModifierSpec, second: ModifierSpec): boolean {
  return modifiers.indexOf(first) < modifiers.indexOf(second) && !(isCacheBit(first.name) && isCacheBit(second.name));
}
