/** Which feature answers which request. */
import type { Connection } from 'vscode-languageserver';
import { disassemble } from '../core/assembler/disassemble';
import { TARGETS } from '../core/isa/targets';
import { readCodeObject } from '../core/object/read';
import { readBytes } from '../core/support/files';
import { fitCodeActions, fitCompletions, fitSignatures, fitSymbols } from './capabilities';
import type { ClientLink } from './client-link';
import { pathOf } from './convert';
import type { Workspace } from './documents/workspace';
import { completions, signatureHelp } from './features/completion';
import { quickFixes } from './features/diagnostics';
import { hoverAt, hoverInTest } from './features/hover';
import { definition, highlights, prepareRename, references, rename } from './features/navigation';
import { pressureHints, pressureLenses, pressurePlot } from './features/pressure';
import { documentSymbols, foldingRanges, semanticTokens } from './features/structure';
import { waitActions } from './features/wait-actions';
import type { Handlers } from './handlers';
import { Shape } from './params';
import { type Disassembly, type DocumentParams, Method, type PlotParams } from './protocol';

export function answerRequests(
  connection: Connection,
  handle: Handlers,
  client: ClientLink,
  workspace: Workspace,
): void {
  connection.onHover(
    handle.withDocument(Shape.position, (document, { position }) => {
      if (!document.isAssembly) return hoverInTest(document.text, position, client.hoverKind);
      const view = workspace.viewOf(document);
      return view && hoverAt(view, position, client.hoverKind);
    }),
  );
  connection.onCompletion(
    handle.whileTyping(Shape.position, (view, { position }) =>
      fitCompletions(client.capabilities, completions(view, position)),
    ),
  );
  connection.onSignatureHelp(
    handle.whileTyping(Shape.position, (view, { position }) =>
      fitSignatures(client.capabilities, signatureHelp(view, position)),
    ),
  );

  connection.onDefinition(handle.withView(Shape.position, (view, { position }) => definition(view, position)));
  connection.onReferences(
    handle.withView(Shape.references, (view, { position, context }) =>
      references(view, position, context.includeDeclaration),
    ),
  );
  connection.onDocumentHighlight(handle.withView(Shape.position, (view, { position }) => highlights(view, position)));
  connection.onPrepareRename(handle.withView(Shape.position, (view, { position }) => prepareRename(view, position)));
  connection.onRenameRequest(
    handle.withView(Shape.rename, (view, { position, newName }) => rename(view, position, newName)),
  );

  connection.onDocumentSymbol(
    handle.withView(Shape.document, (view) => fitSymbols(client.capabilities, view.uri, documentSymbols(view))),
  );
  connection.onFoldingRanges(handle.withView(Shape.document, foldingRanges));
  connection.languages.semanticTokens.onRange(
    handle.withView(Shape.range, (view, { range }) => semanticTokens(view, range)),
  );

  connection.languages.inlayHint.on(handle.withAnalysis(Shape.range, (view, { range }) => pressureHints(view, range)));
  connection.onCodeLens(handle.withAnalysis(Shape.document, pressureLenses));
  connection.onCodeAction(
    handle.withAnalysis(Shape.actions, (view, { range, context }) =>
      fitCodeActions(client.capabilities, [...quickFixes(view, range), ...waitActions(view, context)]),
    ),
  );

  connection.onRequest(
    Method.pressurePlot,
    handle.withAnalysis(Shape.line, (view, { line }: PlotParams) => pressurePlot(view, line)),
  );
  connection.onRequest(
    Method.listTargets,
    handle.request(Shape.anything, () => TARGETS.map(({ name }) => name)),
  );
  connection.onRequest(
    Method.disassemble,
    handle.request(
      Shape.uri,
      ({ uri }: DocumentParams): Disassembly => ({ text: disassemble(readCodeObject(readBytes(pathOf(uri)))) }),
    ),
  );
}
