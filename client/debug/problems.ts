/** Clang's errors and warnings in the Problems view. They stay until the next compilation, or an edit of their file. */
import {
  Diagnostic,
  DiagnosticRelatedInformation,
  DiagnosticSeverity,
  type Disposable,
  Location,
  languages,
  Range,
  Uri,
  workspace,
} from 'vscode';
import type { CompilerMessage } from '../../core/toolchain/messages';
import { type Compiled, CustomEvent } from '../../debug-adapter/protocol';
import { onAdapterEvent } from './sessions';

export function registerProblems(): Disposable[] {
  const problems = languages.createDiagnosticCollection('clang');
  function show({ messages }: Compiled): void {
    problems.clear();
    problems.set(diagnosticsOf(messages).map(({ uri, diagnostic }) => [uri, [diagnostic]] as const));
  }
  return [
    problems,
    onAdapterEvent(CustomEvent.compiled, show),
    workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (contentChanges.length > 0 && problems.has(document.uri)) problems.delete(document.uri);
    }),
  ];
}

function diagnosticsOf(messages: readonly CompilerMessage[]): { uri: Uri; diagnostic: Diagnostic }[] {
  const found: { uri: Uri; diagnostic: Diagnostic }[] = [];
  for (const { file, line, column, severity, text } of messages) {
    const uri = Uri.file(file);
    // The editor widens an empty range to the word that is there.
    const [row, start] = [Math.max(0, line - 1), Math.max(0, column - 1)];
    const range = new Range(row, start, row, start);
    if (severity === 'note') {
      found
        .at(-1)
        ?.diagnostic.relatedInformation?.push(new DiagnosticRelatedInformation(new Location(uri, range), text));
      continue;
    }
    const diagnostic = new Diagnostic(
      range,
      text,
      severity === 'error' ? DiagnosticSeverity.Error : DiagnosticSeverity.Warning,
    );
    found.push({ uri, diagnostic: Object.assign(diagnostic, { source: 'clang', relatedInformation: [] }) });
  }
  return found;
}
