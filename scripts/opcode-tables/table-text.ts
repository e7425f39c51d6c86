/** Lays out one generation's table. core/isa/tables/table.ts reads this notation and describes it. */
import { groupBy } from '../../core/support/group-by';
import { type Form, signatureOf } from './forms';

export interface InstructionSet {
  readonly name: string;
  readonly forms: readonly Form[];
  readonly aliases: readonly (readonly [string, string])[];
}

/** A line of a table, under the heading and signatures that it shares with others. */
interface Row {
  readonly heading: string;
  readonly signatures: string;
  readonly text: string;
}

const LINE_WIDTH = 120;

export function tableText(sets: readonly InstructionSet[]): string {
  const occurrences = sets.flatMap((set) => rowsOf(set).map((row) => ({ row, set: set.name })));
  const rows = groupsOf(occurrences, ({ row }) => JSON.stringify(row)).map((same) => {
    const only = same.length === sets.length ? '' : ` only ${same.map(({ set }) => set).join(' ')}`;
    const { heading, signatures, text } = same[0].row;
    return { heading, top: `${heading}${only}\n${signatures}`, text };
  });
  return groupsOf(rows, (row) => row.heading)
    .flatMap((section) => groupsOf(section, (row) => row.top))
    .map((block) => block[0].top + block.map((row) => `${row.text}\n`).join(''))
    .join('\n');
}

function rowsOf({ forms, aliases }: InstructionSet): Row[] {
  const relatives = groupBy(forms, (form) => form.mnemonic);
  const opcodes = groupsOf(forms, ({ format, number }) => `${format.name} ${number}`).map((encodings) => {
    const { format, number, mnemonic } = encodings[0];
    return {
      heading: format.name,
      signatures: encodings.map((form) => wrap(signatureOf(form, relatives.get(mnemonic) ?? []))).join(''),
      text: `${String(number).padStart(7)} ${mnemonic}`,
    };
  });
  return [
    ...opcodes,
    ...aliases.map(([alias, mnemonic]) => ({ heading: 'ALIASES', signatures: '', text: `  ${alias} ${mnemonic}` })),
  ];
}

function wrap(words: readonly string[]): string {
  let text = '';
  let line = ' ';
  for (const word of words) {
    if (line.length + word.length >= LINE_WIDTH) {
      text += `${line}\n`;
      line = '   ';
    }
    line += ` ${word}`;
  }
  return `${text}${line}\n`;
}

function groupsOf<Item>(items: readonly Item[], keyOf: (item: Item) => string): [Item, ...Item[]][] {
  return [...groupBy(items, keyOf).values()];
}
