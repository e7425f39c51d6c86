/** A stretch of one line. Lines and columns count from 0, columns in UTF-16 units. */
export interface SourceRange {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly endColumn: number;
}

export type Severity = 'error' | 'warning' | 'information' | 'hint';

export type DiagnosticKind = 'syntax' | 'wait' | 'hazard' | 'descriptor' | 'uninitialized' | 'style';

export type DiagnosticCode = `${DiagnosticKind}/${string}`;

export interface Diagnostic {
  readonly range: SourceRange;
  readonly severity: Severity;
  readonly code: DiagnosticCode;
  readonly message: string;
  /** Other places that explain it, such as the line inside a macro's body. */
  readonly related?: readonly { readonly range: SourceRange; readonly message: string }[];
  readonly fix?: Fix;
  /** The code does nothing, so editors show it faintly. */
  readonly faded?: boolean;
}

export interface Fix {
  readonly title: string;
  readonly edits: readonly Edit[];
}

/** A `\n` in the text stands for the file's line ending and the line's indentation. A line that is emptied goes. */
export interface Edit {
  readonly range: SourceRange;
  readonly text: string;
}

/** `file:line`, as messages write a place. */
export function describePlace(place: Pick<SourceRange, 'file' | 'line'>): string {
  return `${place.file}:${place.line + 1}`;
}

/** As a compiler prints it, with a line for each related place. */
export function formatDiagnostic({ range, severity, message, code, related = [] }: Diagnostic): string {
  const at = (place: SourceRange): string => `${describePlace(place)}:${place.column + 1}`;
  const notes = related.map((note) => `\n  ${at(note.range)}: note: ${note.message}`);
  return `${at(range)}: ${severity}: ${message} [${code}]${notes.join('')}`;
}
