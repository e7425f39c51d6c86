/** Completion and signature help. */
import {
  CompletionItemKind,
  type CompletionList,
  type Position,
  type SignatureHelp,
  type SignatureInformation,
} from 'vscode-languageserver';
import { type Completion, completionsAt } from '../../core/analysis/assist/completion';
import { type Signature, signaturesAt } from '../../core/analysis/assist/signatures';
import { rangeOf } from '../convert';
import { cursorAt, type View } from '../documents/view';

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

export function completions(view: View, position: Position): CompletionList | undefined {
  const found = completionsAt(cursorAt(view, position));
  if (found === undefined) return undefined;
  const items = found.items.map(({ text: label, kind, description }) => ({
    label,
    kind: KINDS[kind],
    detail: description,
  }));
  return { isIncomplete: found.isPartial, itemDefaults: { editRange: rangeOf(found.range) }, items };
}

export function signatureHelp(view: View, position: Position): SignatureHelp | undefined {
  const found = signaturesAt(cursorAt(view, position));
  return (
    found && {
      signatures: found.signatures.map(convert),
      activeSignature: found.current,
      activeParameter: found.parameter,
    }
  );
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
