/** The structure of a file: for its outline, and for folding. */
import type { AssembledFunction } from '../../assembler/assembly';
import type { SourceRange } from '../../support/diagnostic';
import { demangle } from './demangle';
import type { SourceFile } from './source-file';
import type { SourceModel } from './source-model';

export interface LineRange {
  readonly firstLine: number;
  readonly lastLine: number;
}

export interface OutlineEntry extends LineRange {
  readonly kind: 'kernel' | 'function' | 'macro' | 'label' | 'variable';
  readonly name: string;
  readonly detail: string;
  /** Its name, which lies on the first line. */
  readonly range: SourceRange;
  readonly children: readonly OutlineEntry[];
}

export function outlineOf(model: SourceModel, file: SourceFile): OutlineEntry[] {
  const { functions, macros } = model.assembly;
  const named = functions.filter(({ name }) => name.trim() !== '');
  const routines = named.flatMap((source) => {
    const range = headOf(model, source, file.path);
    if (range === undefined) return [];
    const { name, parameters } = demangle(source.name);
    const kind = source.kind === 'kernel' ? 'kernel' : 'function';
    return [entry(kind, name, parameters, range, lastLineOf(model, source, range))];
  });
  const definitions = macros
    .filter(({ range }) => range.file === file.path)
    .map(({ name, parameters, range, lastLine }) => entry('macro', name, parameters.join(', '), range, lastLine));
  const symbols = symbolsOf(model, file, new Set(named.map(({ name }) => name)));
  return nest([...routines, ...definitions, ...symbols]);
}

/** Where a routine starts in a file: at its label, or at the call of the macro that holds the label. */
export function headOf({ assembly }: SourceModel, source: AssembledFunction, path: string): SourceRange | undefined {
  const { range } = source;
  const first = assembly.instructions[source.first];
  const isInMacro =
    assembly.dialect === 'gas' &&
    assembly.macros.some(
      (macro) => macro.range.file === range.file && macro.range.line <= range.line && range.line <= macro.lastLine,
    );
  const head = isInMacro || range.file !== path ? first?.site : range;
  return head?.file === path ? head : undefined;
}

function lastLineOf({ assembly }: SourceModel, source: AssembledFunction, head: SourceRange): number {
  const last = assembly.instructions[source.end - 1]?.site;
  return last?.file === head.file ? Math.max(head.line, last.line) : head.line;
}

export function foldsOf(model: SourceModel, file: SourceFile): LineRange[] {
  const flatten = (entries: readonly OutlineEntry[]): OutlineEntry[] =>
    entries.flatMap((each) => [each, ...flatten(each.children)]);
  const code = flatten(outlineOf(model, file)).filter(({ kind }) => kind !== 'macro');
  // The line that closes a region stays in view.
  const regions = file.regions.map(({ firstLine, lastLine }) => ({ firstLine, lastLine: lastLine - 1 }));
  const folds = [...code, ...regions, ...commentRuns(file)].filter(({ firstLine, lastLine }) => lastLine > firstLine);
  return [...new Map(folds.map(({ firstLine, lastLine }) => [firstLine, { firstLine, lastLine }])).values()].sort(
    (one, other) => one.firstLine - other.firstLine,
  );
}

function symbolsOf(model: SourceModel, file: SourceFile, routineNames: ReadonlySet<string>): OutlineEntry[] {
  const entries: OutlineEntry[] = [];
  for (const symbol of model.assembly.symbols.values()) {
    const { name, kind, range, value } = symbol;
    // A name that a macro pastes together is not written anywhere.
    const isWritten = range?.file === file.path && file.code[range.line]?.slice(range.column, range.endColumn) === name;
    if (!isWritten || routineNames.has(name) || COMPILER_BOOKKEEPING.some((pattern) => pattern.test(name))) continue;
    const detail = kind === 'variable' ? String(symbol.textAt?.(Infinity) ?? value ?? '') : '';
    entries.push(entry(kind, name, detail, range, range.line));
  }
  return entries;
}

/** Symbols that clang writes for debug information and for adding up resources. */
const COMPILER_BOOKKEEPING = [
  /^\.L(tmp|func_|info_|debug_|cu_|line_|str_|addr_|post_getpc)/,
  /\.(num_\w+|numbered_sgpr|private_seg_size|uses_\w+|has_\w+|max_num_\w+)$/,
];

function entry(
  kind: OutlineEntry['kind'],
  name: string,
  detail: string,
  range: SourceRange,
  lastLine: number,
): OutlineEntry {
  return { kind, name, detail, range, firstLine: range.line, lastLine, children: [] };
}

/** Puts entries inside the routine or macro that holds them. There a label reaches to the next one. */
function nest(entries: OutlineEntry[]): OutlineEntry[] {
  const groups: { parent: OutlineEntry; children: OutlineEntry[] }[] = [];
  for (const each of entries.sort((one, other) => one.firstLine - other.firstLine || other.lastLine - one.lastLine)) {
    const open = groups.at(-1);
    const isInside =
      open !== undefined && each.firstLine > open.parent.firstLine && each.lastLine <= open.parent.lastLine;
    if (isInside) open.children.push(each);
    else groups.push({ parent: each, children: [] });
  }
  return groups.map(({ parent, children }) => {
    let end = parent.kind === 'macro' ? parent.lastLine - 1 : parent.lastLine;
    const extended = children.toReversed().map((child) => {
      if (child.kind !== 'label') return child;
      const label = { ...child, lastLine: Math.max(end, child.firstLine) };
      end = child.firstLine - 1;
      return label;
    });
    return { ...parent, children: extended.reverse() };
  });
}

function commentRuns(file: SourceFile): LineRange[] {
  const isComment = (line: number): boolean =>
    /^\s*(;|\/\/|$)/.test(file.code[line] ?? 'end') && file.lines[line]?.trim() !== '';
  const runs: LineRange[] = [];
  for (let line = 0; line < file.lines.length; line++) {
    const firstLine = line;
    if (!isComment(line)) continue;
    while (isComment(line + 1)) line++;
    runs.push({ firstLine, lastLine: line });
  }
  return runs;
}
