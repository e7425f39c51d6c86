/** Completion and signature help. */
import {
  CompletionItemKind,
  type CompletionList,
  type Position,
  type SignatureHelp,
  type SignatureInformation,
} from 'vscode-languageserver';
import { type Completion, completionsAt } from '../core/analysis/assist/completion';
import { type Signature, signaturesAt } from '../core/analysis/assist/signatures';
import { SourceFile } from '../core/analysis/source/source-file';
import type { Cursor } from '../core/analysis/source/source-model';
import { rangeOf } from './convert';
import { cursorAt, type View } from './view';

const KINDS: Readonly<Record<Completion['kind'], CompletionItemKind>> = {
  instruction: CompletionItemKind.Function,
  keyword: CompletionItemKind.Keyword,
  macro: CompletionItemKind.Method,
  label: CompletionItemKind.Reference,
  variable: CompletionItemKind.Constant,
  register: CompletionItemKind.Variable,
  modifier: CompletionItemKind.Property,
  value: CompletionItemKind.EnumMember,
};

/** `text` is the document as it is now, which may be newer than the view. */
export function completions(view: View, text: string, position: Position): CompletionList | undefined {
  const found = completionsAt(cursorInText(view, text, position));
  if (found === undefined) return undefined;
  const range = rangeOf(found.range);
  const items = found.items.map((item) => ({
    label: item.text,
    kind: KINDS[item.kind],
    detail: item.description,
    textEdit: { range, newText: item.text },
  }));
  return { isIncomplete: false, items };
}

export function signatureHelp(view: View, text: string, position: Position): SignatureHelp | undefined {
  const found = signaturesAt(cursorInText(view, text, position));
  return (
    found && {
      signatures: found.signatures.map(convert),
      activeSignature: found.current,
      activeParameter: found.parameter,
    }
  );
}

function cursorInText(view: View, text: string, position: Position): Cursor {
  const { file } = view;
  return {
    ...cursorAt(view, position),
    file: text === file.text ? file : new SourceFile(file.path, text, file.dialect),
  };
}

function convert({ name, parameters, description }: Signature): SignatureInformation {
  let label = name;
  const located = parameters.map((parameter, position) => {
    label += `${position === 0 ? ' ' : ', '}${parameter.label}`;
    const offsets: [number, number] = [label.length - parameter.label.length, label.length];
    return { label: offsets, documentation: parameter.description };
  });
  return { label, parameters: located, documentation: description };
}
