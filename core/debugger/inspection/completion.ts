/** Completion in the debug console. */
import { ELEMENT_TYPE_NAMES } from '../../launch/data/element-type-names';
import { UserError } from '../../support/errors';
import { COMMAND_NAMES, INFO_TOPICS } from '../commands';
import { evaluate } from '../expression/evaluate';
import { FUNCTIONS } from '../expression/operators';
import { parseExpression } from '../expression/syntax';
import { MEMORY_SPACES } from '../expression/value';
import { LONGEST_EXPRESSION } from '../expression/tokens';
import type { Completion } from '../model';
import type { ItemGroup } from './items';
import type { WaveScope } from './wave-scope';

type Candidate = Pick<Completion, 'label' | 'kind'>;

const MOST_COMPLETIONS = 1000;

/** What may follow the start of a command. */
const KEYWORDS: readonly (readonly [RegExp, readonly string[]])[] = [
  [/^info$/, INFO_TOPICS],
  [/^who$/, ['wrote', 'raced']],
  [/^focus$/, ['block', 'thread', 'wave', 'lane']],
  [/^focus\b.*\)$/, ['thread', 'wave', 'lane']],
  [/^focus\b/, ['lane']],
  [/^(lane|thread|help)$/, []],
];

/** `text` is what stands before the cursor. */
export function complete(text: string, scope: WaveScope, groups: readonly ItemGroup[]): Completion[] {
  if (text.length > LONGEST_EXPRESSION) return [];
  const start = text.search(/[\w$]*$/);
  const prefix = text.slice(start).toLowerCase();
  return candidatesAfter(text.slice(0, start).trim(), scope, groups)
    .filter(({ label }) => label.toLowerCase().startsWith(prefix))
    .slice(0, MOST_COMPLETIONS)
    .map((candidate) => ({ ...candidate, length: prefix.length }));
}

function candidatesAfter(before: string, scope: WaveScope, groups: readonly ItemGroup[]): Candidate[] {
  const keywords = KEYWORDS.find(([pattern]) => pattern.test(before))?.[1];
  if (keywords) return labelled('keyword', keywords);
  const object = /((?:[\w$:]|\[[^[\]]*\]|\.|->)*)(?:\.|->)$/.exec(before)?.[1];
  if (object !== undefined) {
    const members = membersOf(object, scope);
    return labelled('property', members.length > 0 ? members : [...ELEMENT_TYPE_NAMES, 'l', 'h']);
  }
  const registers = groups.flatMap(({ holdsRegisters, items }) =>
    holdsRegisters ? items.map(({ text }) => text) : [],
  );
  return [
    ...labelled('keyword', before === '' ? COMMAND_NAMES : []),
    ...labelled('variable', [...new Set([...registers, ...scope.names()])]),
    ...labelled('keyword', [...MEMORY_SPACES.map((space) => `${space}#`), ...FUNCTIONS.keys()]),
  ];
}

function membersOf(text: string, scope: WaveScope): string[] {
  try {
    const value = evaluate(parseExpression(text), scope);
    if (value.kind === 'typed') return value.memberNames();
    return value.kind === 'record' ? [...value.fields.keys()] : [];
  } catch (error) {
    if (error instanceof UserError) return [];
    throw error;
  }
}

function labelled(kind: Completion['kind'], labels: readonly string[]): Candidate[] {
  return labels.map((label) => ({ label, kind }));
}
