/** Times the language server on long files of several kinds, against llvm-mc on the same file. */
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { Range } from 'vscode-languageserver';
import { type EditorClient, openInServer } from './editor/client';
import { INPUTS, type Input, TARGET } from './editor/inputs';
import { bestTime, lanewise, median, time } from './timing';

type Figures = Partial<Record<(typeof ROWS)[number], number>>;
type Measure = (row: keyof Figures, work: () => Promise<unknown>) => Promise<void>;

const ROWS = [
  'Lines',
  'llvm-mc',
  'Cold check',
  'Errors after a keystroke',
  'All findings and hints after it',
  'Hover',
  'Hover on a register',
  'Completion of a mnemonic',
  'Completion of an operand',
  'Hints for a screen',
  'References to a name',
  'References to a register',
  'Peak memory, MB',
] as const;

const COMPARED_ROWS: readonly string[] = ['Cold check', 'Errors after a keystroke'];
const PLACES = 5;
const SCREEN_LINES = 60;
/** About how long a user pauses between an edit and the next look. */
const PAUSE_MILLISECONDS = 200;

export async function benchEditor(folder: string, only?: readonly string[]): Promise<void> {
  const columns = new Map<string, Figures>();
  for (const [name, make] of Object.entries(INPUTS)) {
    if (only !== undefined && !only.includes(name)) continue;
    const input = make();
    const path = join(folder, `${name}.${input.language === 'sp3' ? 'sp3' : 's'}`);
    writeFileSync(path, input.lines.join('\n'));
    columns.set(name, { ...measureCommands(path, input), ...(await measureServer(path, input)) });
  }
  console.log(`Times are in ms, with their ratio to llvm-mc.\n\n| | ${[...columns.keys()].join(' | ')} |`);
  console.log(`|---|${'---:|'.repeat(columns.size)}`);
  for (const row of ROWS)
    console.log(`| ${row} | ${[...columns.values()].map((figures) => cell(figures, row)).join(' | ')} |`);
}

function cell(figures: Figures, row: keyof Figures): string {
  const { [row]: value, 'llvm-mc': baseline } = figures;
  if (value === undefined) return '';
  const ratio = baseline !== undefined && COMPARED_ROWS.includes(row) ? ` (${(value / baseline).toFixed(2)})` : '';
  return Math.round(value).toLocaleString('en-US') + ratio;
}

function measureCommands(path: string, { lines, language }: Input): Figures {
  const flags = ['-triple=amdgcn-amd-amdhsa', `-mcpu=${TARGET}`, '-filetype=obj', '-o', `${path}.o`];
  return {
    Lines: lines.length,
    'llvm-mc': language === 'sp3' ? undefined : bestTime(() => execFileSync('llvm-mc-22', [...flags, path])),
    'Cold check': bestTime(() => lanewise('check', path)),
  };
}

async function measureServer(path: string, input: Input): Promise<Figures> {
  const client = await openInServer(path, input.language, input.lines.join('\n'));
  const times = new Map<keyof Figures, number[]>();
  const measure: Measure = async (row, work) => void times.set(row, [...(times.get(row) ?? []), await time(work)]);
  for (const line of spread(input, input.instruction)) {
    await typeAt(client, line, measure);
    await setTimeout(PAUSE_MILLISECONDS);
    await lookAt(client, line, input.lines[line] ?? '', measure);
  }
  for (const line of spread(input, input.name)) {
    const character = input.lines[line]?.search(input.name) ?? 0;
    await measure('References to a name', () =>
      client.ask('references', { position: { line, character }, context: {} }),
    );
  }
  const medians = Object.fromEntries([...times].map(([row, each]) => [row, median(each)]));
  return { ...medians, 'Peak memory, MB': await client.stop() };
}

/** Lines that match, from all over the file. */
function spread({ lines }: Input, pattern: RegExp): number[] {
  const matching = [...lines.keys()].filter((line) => pattern.test(lines[line] ?? ''));
  return matching.filter((_, index) => index % Math.ceil(matching.length / PLACES) === 0);
}

/** Types an instruction in two steps, and takes it out again. */
async function typeAt(client: EditorClient, line: number, measure: Measure): Promise<void> {
  const typed = 'v_mov_b32 v1, ';
  const complete = (character: number) => () => client.ask('completion', { position: { line, character } });
  await measure('Errors after a keystroke', () => client.edit(Range.create(line, 0, line, 0), `${typed}\n`));
  await measure('Completion of a mnemonic', complete('v_'.length));
  await measure('Completion of an operand', complete(typed.length));
  await measure('All findings and hints after it', async () => {
    await client.edit(Range.create(line, typed.length, line, typed.length), '0');
    await client.ask('inlayHint', screenAt(line));
  });
  await client.edit(Range.create(line, 0, line + 1, 0), '');
  // VS Code asks for these after every edit, so they count towards the memory.
  for (const feature of ['codeLens', 'documentSymbol', 'foldingRange']) await client.ask(feature, {});
  await client.ask('semanticTokens/range', screenAt(line));
}

async function lookAt(client: EditorClient, line: number, text: string, measure: Measure): Promise<void> {
  await measure('Hover', () => client.ask('hover', { position: { line, character: text.search(/\S/) + 1 } }));
  await measure('Hints for a screen', () => client.ask('inlayHint', screenAt(line)));
  const position = { line, character: text.search(/(?<= )v[\d[]/) };
  if (position.character < 0) return;
  await measure('Hover on a register', () => client.ask('hover', { position }));
  await measure('References to a register', () => client.ask('references', { position, context: {} }));
}

function screenAt(line: number): { range: Range } {
  return { range: Range.create(line, 0, line + SCREEN_LINES, 0) };
}
