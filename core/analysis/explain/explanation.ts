/** The content of a hover, apart from how an editor draws it. No text here is markup. */
import type { SourceRange } from '../../support/diagnostic';

export type Explanation = readonly Passage[];

export type Passage =
  | { readonly kind: 'paragraph'; readonly text: Text }
  | { readonly kind: 'listing'; readonly language: 'amdgpu' | 'sp3' | 'c' | 'text'; readonly lines: readonly string[] }
  | { readonly kind: 'list'; readonly items: readonly Text[] }
  | { readonly kind: 'table'; readonly header: readonly string[]; readonly rows: readonly (readonly Span[])[] }
  | { readonly kind: 'separator' };

export type Text = readonly Span[];

export type Span =
  | string
  | { readonly kind: 'code' | 'title'; readonly text: string }
  | { readonly kind: 'link'; readonly text: string; readonly place: SourceRange };

export function paragraph(...text: Span[]): Passage {
  return { kind: 'paragraph', text };
}

/** A name followed by short facts about it. */
export function heading(name: string, ...facts: Span[]): Passage {
  return paragraph({ kind: 'title', text: name }, ...facts.flatMap((fact) => [' · ', fact]));
}

export function joined(parts: readonly Text[], separator: string): Span[] {
  return parts.flatMap((part, position) => (position === 0 ? part : [separator, ...part]));
}

export function code(text: string): Span {
  return { kind: 'code', text };
}

/** Names the file only if it isn't the one that the reader is in. */
export function link(place: SourceRange, currentFile: string): Span {
  const name = place.file === currentFile ? 'line ' : `${place.file.split(/[/\\]/).at(-1)}:`;
  return { kind: 'link', text: `${name}${place.line + 1}`, place };
}

export function toPlainText(explanation: Explanation): string {
  return explanation.flatMap((passage) => plainPassage(passage) ?? []).join('\n\n');
}

function plainPassage(passage: Passage): string | undefined {
  const draw = (span: Span): string => (typeof span === 'string' ? span : span.text);
  switch (passage.kind) {
    case 'paragraph':
      return passage.text.map(draw).join('');
    case 'list':
      return passage.items.map((item) => `- ${item.map(draw).join('')}`).join('\n');
    case 'listing':
      return passage.lines.map((line) => `  ${line}`).join('\n');
    case 'table':
      return alignColumns([passage.header, ...passage.rows].map((row) => row.map(draw)));
    case 'separator':
      return undefined;
  }
}

function alignColumns(rows: readonly string[][]): string {
  const widthOf = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const aligned = rows.map((row) => row.map((cell, column) => cell.padEnd(widthOf(column))).join('  '));
  return aligned.map((line) => line.trimEnd()).join('\n');
}
