/** One line, split just far enough to know what it is. Equal lines share one object, wherever they stand. */
import { ENTRY_ALIGNMENT } from '../../builder/descriptor';
import type { FixedMemo, EncodingMemo } from '../encode-statement';
import { endOfName, endOfString, isDigit, isNameStart, skipBlanks } from './characters';

/** An `operation` is an instruction, a directive or a macro call. `entryLabel` starts a function in a listing. */
export type StatementKind = 'empty' | 'label' | 'entryLabel' | 'assignment' | 'operation' | 'malformed';

export class Statement {
  /** How it was last encoded, if it is an instruction. */
  memo: EncodingMemo | undefined = undefined;
  /** For a `.long`, and for an instruction that names no symbol: what it gives wherever it stands. */
  fixed: FixedMemo | undefined = undefined;
  /** The name in lower case, if it is a directive's. */
  readonly directive: string | undefined;

  constructor(
    /** The whole line, with blanks in place of comments and nothing at its end. */
    readonly text: string,
    readonly kind: StatementKind,
    readonly name: string,
    readonly start: number,
    /** Where the arguments or the assigned value start; for a label, where its name ends. */
    readonly rest: number,
    /** What follows a label on its line. */
    readonly next?: Statement,
  ) {
    this.directive = kind === 'operation' && name.startsWith('.') ? name.toLowerCase() : undefined;
  }
}

export const EMPTY_STATEMENT = new Statement('', 'empty', '', 0, 0);

const LISTING_LABEL = /^(\s*)(?:([\da-f]{8,16}) )?<(.+)>:$/i;
const LISTING_HEADING =
  /^(?:.+:\s+file format elf64-amdgpu|Disassembly of section .+:|\s*\.\.\.|\s*[\da-f]+:\s+R_AMDGPU_.*)$/i;

export function parseStatement(text: string): Statement {
  // Labels are collected first, since a line may have any number of them.
  const labels: { name: string; start: number; end: number }[] = [];
  let start = skipBlanks(text, 0);
  let end = endOfLeadingName(text, start);
  let after = skipBlanks(text, end);
  while (end > start && text[after] === ':') {
    labels.push({ name: nameBetween(text, start, end), start, end });
    start = skipBlanks(text, after + 1);
    end = endOfLeadingName(text, start);
    after = skipBlanks(text, end);
  }

  let statement = start < text.length ? parseUnlabelled(text, start, end, after) : undefined;
  const mayBeListing =
    statement?.kind === 'malformed' || labels.length > 0 || statement?.name === '...' || text.endsWith(':');
  if (mayBeListing || text.endsWith('-amdgpu')) {
    const listed = parseListingLine(text);
    if (listed !== undefined) return listed;
  }
  for (const label of labels.reverse())
    statement = new Statement(text, 'label', label.name, label.start, label.end, statement);
  return statement ?? EMPTY_STATEMENT;
}

function parseUnlabelled(text: string, start: number, end: number, after: number): Statement {
  if (end === start || isDigit(text.charCodeAt(start))) return new Statement(text, 'malformed', '', start, start);
  const name = nameBetween(text, start, end);
  if (text[after] === '=' && text[after + 1] !== '=')
    return new Statement(text, 'assignment', name, start, skipBlanks(text, after + 1));
  return new Statement(text, 'operation', name, start, after);
}

/** The lines that llvm-objdump writes around the instructions. */
function parseListingLine(text: string): Statement | undefined {
  if (LISTING_HEADING.test(text)) return EMPTY_STATEMENT;
  const [, , address, name] = LISTING_LABEL.exec(text) ?? [];
  if (name === undefined) return undefined;
  const isEntry =
    address !== undefined &&
    Number.parseInt(address, 16) % ENTRY_ALIGNMENT === 0 &&
    !/^(?:\.L|L\d+$|label_)/.test(name);
  const start = text.indexOf('<') + 1;
  return new Statement(text, isEntry ? 'entryLabel' : 'label', name, start, start + name.length);
}

function endOfLeadingName(text: string, start: number): number {
  const first = text.charCodeAt(start);
  if (isNameStart(first) || isDigit(first)) return endOfName(text, start);
  return text[start] === '"' ? (endOfString(text, start) ?? start) : start;
}

function nameBetween(text: string, start: number, end: number): string {
  return text[start] === '"' ? text.slice(start + 1, end - 1) : text.slice(start, end);
}
