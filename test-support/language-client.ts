/** An editor in miniature, talking to a language server in the same process. */
import { PassThrough } from 'node:stream';
import { MessageChannel } from 'node:worker_threads';
import { onTestFinished, vi } from 'vitest';
import {
  type ClientCapabilities,
  createConnection,
  createMessageConnection,
  type Diagnostic,
  type InitializeResult,
  type PublishDiagnosticsParams,
  Range,
  StreamMessageReader,
  StreamMessageWriter,
} from 'vscode-languageserver/node';
import { answerAnalyses } from '../server/thread/analyse';
import type { Port } from '../server/thread/analysis-thread';
import { type DocumentStatus, Method, type Settings } from '../server/protocol';
import { serve } from '../server/server';

const LIKE_VS_CODE: ClientCapabilities = {
  textDocument: {
    hover: { contentFormat: ['markdown', 'plaintext'] },
    codeAction: { codeActionLiteralSupport: { codeActionKind: { valueSet: [] } }, disabledSupport: true },
    completion: { completionItemKind: { valueSet: [] } },
    publishDiagnostics: { relatedInformation: true, tagSupport: { valueSet: [1] } },
    documentSymbol: { hierarchicalDocumentSymbolSupport: true, symbolKind: { valueSet: [] } },
    rename: { prepareSupport: true },
    signatureHelp: { signatureInformation: { parameterInformation: { labelOffsetSupport: true } } },
  },
  workspace: { configuration: true, workspaceFolders: true, inlayHint: { refreshSupport: true } },
};

/** The analysis thread's work, on this thread. */
export function analyseInPlace(): Port {
  const { port1, port2 } = new MessageChannel();
  answerAnalyses(port2);
  port2.unref();
  return port1;
}

/** A connection that is not listening yet, to a server that has not been greeted. */
export function connectToServer(startThread = analyseInPlace) {
  const [up, down] = [new PassThrough(), new PassThrough()];
  const server = createConnection(new StreamMessageReader(up), new StreamMessageWriter(down));
  serve(server, startThread);
  const connection = createMessageConnection(new StreamMessageReader(down), new StreamMessageWriter(up));
  onTestFinished(async () => {
    // A test may have shut it down already.
    await connection.sendRequest('shutdown').catch(() => undefined);
    connection.dispose();
    server.dispose();
  });
  return connection;
}

export async function startEditor(
  settings: Partial<Settings> = {},
  capabilities = LIKE_VS_CODE,
  startThread = analyseInPlace,
) {
  const connection = connectToServer(startThread);
  const pushes: PublishDiagnosticsParams[] = [];
  const statuses: DocumentStatus[] = [];
  const serverRequests: string[] = [];
  connection.onNotification(
    'textDocument/publishDiagnostics',
    (params: PublishDiagnosticsParams) => void pushes.push(params),
  );
  connection.onNotification(Method.documentStatus, (status: DocumentStatus) => void statuses.push(status));
  connection.onRequest('workspace/configuration', () => [settings]);
  connection.onRequest((method) => void serverRequests.push(method));
  connection.listen();
  const greeting = { processId: null, rootUri: null, capabilities };
  const { capabilities: offered } = await connection.sendRequest<InitializeResult>('initialize', greeting);
  await connection.sendNotification('initialized', {});

  /** The diagnostics that are pushed for a document after `action` starts. */
  async function pushAfter(uri: string, action: () => unknown): Promise<Diagnostic[]> {
    const seen = pushes.length;
    await action();
    const push = await vi.waitUntil(() => pushes.slice(seen).findLast((each) => each.uri === uri), {
      timeout: 30_000,
      interval: 5,
    });
    return push.diagnostics;
  }

  async function open(uri: string, text: string, languageId = 'amdgpu') {
    let version = 1;
    const notify = (event: string, params: object) => connection.sendNotification(`textDocument/${event}`, params);
    const diagnostics = await pushAfter(uri, () =>
      notify('didOpen', { textDocument: { uri, languageId, version, text } }),
    );
    const replaceLine = (line: number, replacement: string) =>
      notify('didChange', {
        textDocument: { uri, version: ++version },
        contentChanges: [{ range: Range.create(line, 0, line + 1, 0), text: `${replacement}\n` }],
      });
    return {
      uri,
      diagnostics,
      replaceLine,
      edit: (line: number, replacement: string) => pushAfter(uri, () => replaceLine(line, replacement)),
      close: () => notify('didClose', { textDocument: { uri } }),
      ask: <Result>(feature: string, params: object = {}) =>
        connection.sendRequest<Result>(`textDocument/${feature}`, { textDocument: { uri }, ...params }),
    };
  }

  function changeSettings(changes: Partial<Settings>) {
    Object.assign(settings, changes);
    return connection.sendNotification('workspace/didChangeConfiguration', { settings: null });
  }

  return { connection, offered, pushes, statuses, serverRequests, open, pushAfter, changeSettings };
}

export function at(line: number, character: number) {
  return { position: { line, character } };
}

export const WHOLE_FILE = { range: Range.create(0, 0, 1_000_000, 0) };
