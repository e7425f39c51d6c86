/** The outline, folding and semantic tokens. */
import {
  type DocumentSymbol,
  type FoldingRange,
  type Range,
  type SemanticTokens,
  SemanticTokensBuilder,
  type SemanticTokensLegend,
  SymbolKind,
} from 'vscode-languageserver';
import { classifyLines, type NameClass } from '../../core/analysis/source/classify';
import { foldsOf, type OutlineEntry, outlineOf } from '../../core/analysis/source/outline';
import { endOfLine, rangeOf } from '../convert';
import type { View } from '../documents/view';

const SYMBOL_KINDS: Readonly<Record<OutlineEntry['kind'], SymbolKind>> = {
  kernel: SymbolKind.Function,
  function: SymbolKind.Method,
  macro: SymbolKind.Operator,
  label: SymbolKind.Key,
  variable: SymbolKind.Constant,
};

/** Every theme dims comments, and no standard token type means "inactive". */
const TOKEN_TYPES: Readonly<Record<NameClass, string>> = {
  function: 'function',
  label: 'label',
  variable: 'variable',
  macro: 'macro',
  parameter: 'parameter',
  inactive: 'comment',
};

export const TOKEN_LEGEND: SemanticTokensLegend = { tokenTypes: Object.values(TOKEN_TYPES), tokenModifiers: [] };

export function documentSymbols({ model, file }: View): DocumentSymbol[] {
  const convert = ({ kind, name, detail, range, firstLine, lastLine, children }: OutlineEntry): DocumentSymbol => ({
    name,
    detail,
    kind: SYMBOL_KINDS[kind],
    range: { start: { line: firstLine, character: 0 }, end: endOfLine(file.lines, lastLine) },
    selectionRange: rangeOf(range),
    children: children.map(convert),
  });
  return outlineOf(model, file).map(convert);
}

export function foldingRanges({ model, file }: View): FoldingRange[] {
  return foldsOf(model, file).map(({ firstLine, lastLine }) => ({ startLine: firstLine, endLine: lastLine }));
}

export function semanticTokens({ model, file }: View, { start, end }: Range): SemanticTokens {
  const builder = new SemanticTokensBuilder();
  for (const each of classifyLines(model, file, start.line, Math.min(end.line, file.lines.length - 1))) {
    const { line, column, endColumn } = each.range;
    builder.push(line, column, endColumn - column, TOKEN_LEGEND.tokenTypes.indexOf(TOKEN_TYPES[each.class]), 0);
  }
  return builder.build();
}
