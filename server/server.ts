/** Routes the protocol's messages. What they mean for GPU code is core's business. */
import { type CancellationToken, type Connection, LSPErrorCodes, ResponseError } from 'vscode-languageserver';
import { disassemble } from '../core/assembler/disassemble';
import { TARGETS } from '../core/isa/targets';
import { readCodeObject } from '../core/object/read';
import { UserError } from '../core/support/errors';
import { readBytes } from '../core/support/files';
import { name, version } from '../package.json';
import { AnalysisThread, type Port } from './analysis-thread';
import { fitCodeActions, fitCompletions, fitSignatures, fitSymbols, serverCapabilities } from './capabilities';
import { ClientLink } from './client-link';
import { completions, signatureHelp } from './completion';
import { pathOf } from './convert';
import { quickFixes } from './diagnostics';
import { hoverAt, hoverInTest } from './hover';
import { definition, highlights, prepareRename, references, rename } from './navigation';
import type { OpenDocument } from './open-document';
import { checked, Shape } from './params';
import { pressureHints, pressureLenses, pressurePlot } from './pressure';
import { type Disassembly, type DocumentParams, type PlotParams, Method, type TargetChoice } from './protocol';
import { documentSymbols, foldingRanges, semanticTokens } from './structure';
import type { View } from './view';
import { waitActions } from './wait-actions';
import { Workspace } from './workspace';

interface DocumentRequest {
  readonly textDocument: DocumentParams;
}

type Handler<Params, Result> = (params: Params, token: CancellationToken) => Promise<Result | null>;

type Settle = (document: OpenDocument) => Promise<void>;

export function serve(connection: Connection, startThread: () => Port): void {
  const client = new ClientLink(connection);
  const workspace = new Workspace(client, new AnalysisThread(startThread));
  followClient(connection, client, workspace);
  answerRequests(connection, client, workspace);
  connection.listen();
}

function followClient(connection: Connection, client: ClientLink, workspace: Workspace): void {
  connection.onInitialize((params) => {
    client.initialize(params);
    return { capabilities: serverCapabilities(params.capabilities), serverInfo: { name, version } };
  });
  const loadSettings = (): void => void workspace.loadSettings().catch((error) => client.logFailure(error));
  connection.onInitialized(() => client.listenForChanges(loadSettings));
  connection.onShutdown(() => {
    client.shutDown();
    workspace.shutDown();
  });
  connection.onDidChangeConfiguration(({ settings }) => {
    client.receiveSettings(settings);
    loadSettings();
  });
  connection.onDidOpenTextDocument(checked(Shape.opening, ({ textDocument }) => workspace.open(textDocument)));
  connection.onDidChangeTextDocument(
    checked(Shape.change, ({ textDocument, contentChanges }) =>
      workspace.change(textDocument.uri, contentChanges, textDocument.version),
    ),
  );
  connection.onDidCloseTextDocument(
    checked(Shape.document, ({ textDocument }) => {
      workspace.close(textDocument.uri);
      client.sendDiagnostics(textDocument.uri, undefined, []);
    }),
  );
  connection.onNotification(
    Method.chooseTarget,
    checked(Shape.choice, ({ uri, target }: TargetChoice) => workspace.chooseTarget(uri, target)),
  );
}

function answerRequests(connection: Connection, client: ClientLink, workspace: Workspace): void {
  function reportingFailure<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      const message = error instanceof UserError ? error.message : client.logFailure(error);
      throw new ResponseError(LSPErrorCodes.RequestFailed, message);
    }
  }

  /** Answers once the document is assembled, unless the question is out of date by then. */
  function onceSettled<Params extends DocumentRequest, Result>(
    answer: (document: OpenDocument, params: Params) => Result | undefined,
    settle: Settle = () => workspace.settle(),
  ): Handler<Params, Result> {
    return async (params, token) => {
      client.requireRunning();
      const document = workspace.document(params.textDocument.uri);
      const askedAt = document?.text.version;
      if (document !== undefined) await settle(document);
      if (token.isCancellationRequested) throw new ResponseError(LSPErrorCodes.RequestCancelled, 'cancelled');
      if (document?.text.version !== askedAt)
        throw new ResponseError(LSPErrorCodes.ContentModified, 'content modified');
      return reportingFailure(() => document && answer(document, params)) ?? null;
    };
  }

  function withView<Params extends DocumentRequest, Result>(
    answer: (view: View, params: Params) => Result | undefined,
    settle?: Settle,
  ): Handler<Params, Result> {
    return onceSettled((document, params) => {
      const view = workspace.viewOf(document);
      return view && answer(view, params);
    }, settle);
  }

  /** Measuring a long kernel's pressure here would hold up the next hover. */
  const analysed: Settle = (document) => workspace.settleAnalysis(document);

  /** Help with typing can't wait: it reads the current text, and takes its names from the last build. */
  function whileTyping<Params extends DocumentRequest, Result>(
    answer: (view: View, text: string, params: Params) => Result | undefined,
  ): Handler<Params, Result> {
    return async (params) => {
      client.requireRunning();
      const document = workspace.document(params.textDocument.uri);
      if (document === undefined) return null;
      const text = document.text.getText();
      if (workspace.viewOf(document) === undefined) await workspace.settle();
      const view = workspace.viewOf(document);
      return reportingFailure(() => view && answer(view, text, params)) ?? null;
    };
  }

  connection.onHover(
    checked(
      Shape.position,
      onceSettled((document, { position }) => {
        if (!document.isAssembly) return hoverInTest(document.text, position, client.hoverKind);
        const view = workspace.viewOf(document);
        return view && hoverAt(view, position, client.hoverKind);
      }),
    ),
  );
  connection.languages.inlayHint.on(
    checked(
      Shape.range,
      withView((view, { range }) => pressureHints(view, range), analysed),
    ),
  );
  connection.onCodeLens(checked(Shape.document, withView(pressureLenses, analysed)));
  connection.onCodeAction(
    checked(
      Shape.actions,
      withView(
        (view, { range, context }) =>
          fitCodeActions(client.capabilities, [...quickFixes(view, range), ...waitActions(view, context)]),
        analysed,
      ),
    ),
  );
  connection.onDefinition(
    checked(
      Shape.position,
      withView((view, { position }) => definition(view, position)),
    ),
  );
  connection.onReferences(
    checked(
      Shape.references,
      withView((view, { position, context }) => references(view, position, context.includeDeclaration)),
    ),
  );
  connection.onDocumentHighlight(
    checked(
      Shape.position,
      withView((view, { position }) => highlights(view, position)),
    ),
  );
  connection.onPrepareRename(
    checked(
      Shape.position,
      withView((view, { position }) => prepareRename(view, position)),
    ),
  );
  connection.onRenameRequest(
    checked(
      Shape.rename,
      withView((view, { position, newName }) => rename(view, position, newName)),
    ),
  );
  connection.onDocumentSymbol(
    checked(
      Shape.document,
      withView((view) => fitSymbols(client.capabilities, view.uri, documentSymbols(view))),
    ),
  );
  connection.onFoldingRanges(checked(Shape.document, withView(foldingRanges)));
  connection.languages.semanticTokens.onRange(
    checked(
      Shape.range,
      withView((view, { range }) => semanticTokens(view, range)),
    ),
  );
  connection.onCompletion(
    checked(
      Shape.position,
      whileTyping((view, text, { position }) => fitCompletions(client.capabilities, completions(view, text, position))),
    ),
  );
  connection.onSignatureHelp(
    checked(
      Shape.position,
      whileTyping((view, text, { position }) =>
        fitSignatures(client.capabilities, signatureHelp(view, text, position)),
      ),
    ),
  );

  const plot = withView((view, { line }: DocumentRequest & { line: number }) => pressurePlot(view, line), analysed);
  connection.onRequest(
    Method.pressurePlot,
    checked(Shape.line, ({ uri, line }: PlotParams, token: CancellationToken) =>
      plot({ textDocument: { uri }, line }, token),
    ),
  );
  connection.onRequest(Method.listTargets, () => TARGETS.map((target) => target.name));
  connection.onRequest(
    Method.disassemble,
    checked(Shape.uri, ({ uri }: DocumentParams) =>
      reportingFailure((): Disassembly => ({ text: disassemble(readCodeObject(readBytes(pathOf(uri)))) })),
    ),
  );
}
