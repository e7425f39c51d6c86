/** What can be written at the cursor. The editor filters by what has been typed. */
import { descriptorFieldNames } from '../../assembler/builder/descriptor';
import type { Opcode } from '../../isa/opcode';
import { mnemonicsOf, opcodesNamed } from '../../isa/opcodes';
import { namedRegister } from '../../isa/register-names';
import { summaryOf } from '../../isa/summaries/summary';
import type { Target } from '../../isa/target';
import type { SourceRange } from '../../support/diagnostic';
import { memoize } from '../../support/memoize';
import { DESCRIPTOR_DIRECTIVES, DIRECTIVES, SP3_KEYWORDS } from '../explain/glossary/keywords';
import { describeModifier } from '../explain/glossary/modifiers';
import { describeSpecialRegister, SPECIAL_REGISTERS } from '../explain/glossary/registers';

import { declarationsIn } from '../source/names';
import { kernelBlockAround, regionsAround } from '../source/regions';
import type { Cursor } from '../source/source-model';
import { headAt, type Token, tokenize } from '../source/tokens';
import { NameOffer } from './name-offer';
import { callArguments, modifierValues, modifierWords, notationWords } from './operand-words';

export interface Completion {
  readonly text: string;
  readonly kind: 'instruction' | 'keyword' | 'macro' | 'label' | 'variable' | 'register' | 'modifier' | 'value';
  readonly description?: string;
}

export interface Completions {
  /** The part of the word that has been typed. */
  readonly range: SourceRange;
  readonly items: readonly Completion[];
  /** Some names are left out, so the editor must ask again as the word grows. */
  readonly isPartial: boolean;
}

/** Stands in for the word that is being typed, so that the tokenizer says what kind of word it is. */
const PLACEHOLDER = 'x';

const instructionsOf = memoize((target: Target) =>
  mnemonicsOf(target).map((text): Completion => ({ text, kind: 'instruction', description: summaryOf(text) })),
);

export function completionsAt(cursor: Cursor): Completions | undefined {
  const { file, line, column } = cursor;
  const before = (file.code[line] ?? '').slice(0, column);
  const start = before.length - (/(?<![\w.$])#?[\w.$]*$/.exec(before)?.[0].length ?? 0);
  const isInComment =
    before !== file.lines[line]?.slice(0, column) && /^\s*$/.test(file.code[line]?.slice(column - 1, column + 1) ?? '');
  const tokens = tokenize(before.slice(0, start) + PLACEHOLDER, file.dialect);
  const token = tokens.at(-1);
  if (isInComment || token?.end !== start + 1 || token.kind === 'string' || /^\d/.test(before.slice(start)))
    return undefined;

  const names = new NameOffer(cursor, before.slice(start));
  const items = itemsFor(cursor, tokens, token, names);
  const unique = [...new Map(items.map((item) => [item.text, item])).values()];
  return { range: file.rangeOf(line, { start, end: column }), items: unique, isPartial: names.isPartial };
}

function itemsFor(cursor: Cursor, tokens: readonly Token[], token: Token, offer: NameOffer): Completion[] {
  if (token.kind === 'parameter') return localNames(cursor);
  if (token.kind === 'head') return statementStarts(cursor, offer);
  const { machine } = cursor.model.assembly;
  const head = headAt(tokens, token.start);
  const opcodes = opcodesNamed(machine.target, head?.text.toLowerCase() ?? '');
  const fixed = fixedValues(cursor, tokens, opcodes);
  if (fixed.length > 0) return fixed.map((text) => ({ text, kind: 'value' }));

  const isBranch = opcodes.some(({ operands }) => operands.some(({ notation }) => notation === 'branch'));
  const names = [
    ...offer.symbols(isBranch && cursor.file.dialect === 'gas' ? 'label' : undefined),
    ...(cursor.file.dialect === 'sp3' ? [...localNames(cursor), ...macros(cursor)] : []),
  ];
  if (isBranch) return [...names, ...operandWords(opcodes, machine.target)];
  const isInExpression = token.depth > 0 || tokens.at(-2)?.text === ':';
  return isInExpression ? names : [...names, ...operandWords(opcodes, machine.target)];
}

/** After `scope:` or inside `hwreg(`. */
function fixedValues({ model }: Cursor, tokens: readonly Token[], opcodes: readonly Opcode[]): string[] {
  const { machine } = model.assembly;
  const [name = '', punctuation] = tokens.slice(-3).map(({ text }) => text);
  if (punctuation === ':') return opcodes.flatMap((opcode) => modifierValues(name, opcode, machine));
  if (punctuation !== '(') return [];
  const notations = opcodes.flatMap(({ operands }) => operands.flatMap(({ notation }) => notation ?? []));
  return notations.flatMap((notation) => callArguments(name, notation, machine.target));
}

function statementStarts(cursor: Cursor, offer: NameOffer): Completion[] {
  const { model, file, line } = cursor;
  const { target } = model.assembly.machine;
  const keywords = (words: Iterable<[string, string]>): Completion[] =>
    [...words].map(([text, description]) => ({ text, kind: 'keyword', description }));
  if (file.dialect === 'sp3') {
    const variables = [...offer.symbols('variable'), ...localNames(cursor)];
    return [...instructionsOf(target), ...macros(cursor), ...variables, ...keywords(SP3_KEYWORDS)];
  }
  const block = kernelBlockAround(file.code, line);
  if (block?.endsWith('_metadata')) return [];
  if (block === '.amdhsa_kernel') {
    const fields = [...DESCRIPTOR_DIRECTIVES].filter(([name]) =>
      descriptorFieldNames(target).has(name.replace('.amdhsa_', '')),
    );
    return keywords([...fields, ...[...DIRECTIVES].filter(([name]) => name === '.end_amdhsa_kernel')]);
  }
  return [...instructionsOf(target), ...macros(cursor), ...keywords(DIRECTIVES)];
}

function macros({ model }: Cursor): Completion[] {
  return model.assembly.macros.map(({ name, parameters }) => ({
    text: name,
    kind: 'macro',
    description: parameters.join(', '),
  }));
}

function localNames({ file, line }: Cursor): Completion[] {
  const names = regionsAround(file.regions, line).flatMap((region) => [...declarationsIn(file, region).keys()]);
  return names.map((text) => ({ text, kind: 'variable' }));
}

function operandWords(opcodes: readonly Opcode[], target: Target): Completion[] {
  const operands = opcodes.flatMap((opcode) => opcode.operands);
  const notations = new Set(operands.flatMap(({ notation }) => notation ?? []));
  const words = [
    ...[...notations].flatMap((notation) => notationWords(notation, target)),
    ...opcodes.flatMap(modifierWords),
    ...(operands.some(({ role }) => role === 'saddr' || role === 'vaddr') ? ['off'] : []),
  ];
  const modifiers = words.map(
    (text): Completion => ({ text, kind: 'modifier', description: describeModifier(text.replace(':', '')) }),
  );
  return operands.some(({ accepts }) => accepts.has('sgpr')) ? [...modifiers, ...specialRegisters(target)] : modifiers;
}

function specialRegisters(target: Target): Completion[] {
  return [...SPECIAL_REGISTERS.keys()]
    .flatMap((name) => [name, `${name}_lo`, `${name}_hi`])
    .filter((name) => namedRegister(name, target) !== undefined)
    .map((text) => ({ text, kind: 'register', description: describeSpecialRegister(text) }));
}
