/** A client of the built language server, with one open document. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import {
  type ClientCapabilities,
  createMessageConnection,
  type Range,
  StreamMessageReader,
  StreamMessageWriter,
} from 'vscode-languageserver/node';
import { CLI, peakMegabytes, REPORT_MEMORY } from '../timing';

export interface EditorClient {
  /** Waits for the first diagnostics of the new version. */
  edit(range: Range, replacement: string): Promise<void>;
  /** Fails if there is no answer, which would be timed for nothing. */
  ask(feature: string, parameters: object): Promise<void>;
  /** Gives the peak memory. */
  stop(): Promise<number>;
}

/** Those of VS Code's that change the size of an answer. */
const capabilities: ClientCapabilities = {
  textDocument: {
    hover: { contentFormat: ['markdown'] },
    completion: { completionItemKind: { valueSet: [] }, completionList: { itemDefaults: ['editRange'] } },
    documentSymbol: { hierarchicalDocumentSymbolSupport: true },
  },
};

export async function openInServer(path: string, languageId: string, content: string): Promise<EditorClient> {
  const uri = pathToFileURL(path).href;
  const child = spawn(process.execPath, [REPORT_MEMORY, CLI, 'lsp', '--stdio']);
  const connection = createMessageConnection(
    new StreamMessageReader(child.stdout),
    new StreamMessageWriter(child.stdin),
  );
  let version = 0;
  const sendVersion = (event: string, textDocument: object, more: object = {}): Promise<void> =>
    new Promise((resolve) => {
      version++;
      connection.onNotification('textDocument/publishDiagnostics', (push: { version: number }) => {
        if (push.version === version) resolve();
      });
      void connection.sendNotification(`textDocument/${event}`, {
        textDocument: { uri, version, ...textDocument },
        ...more,
      });
    });
  connection.listen();
  await connection.sendRequest('initialize', { processId: null, rootUri: null, capabilities });
  await sendVersion('didOpen', { languageId, text: content });
  return {
    edit: (range, replacement) => sendVersion('didChange', {}, { contentChanges: [{ range, text: replacement }] }),
    async ask(feature, parameters) {
      const answer = await connection.sendRequest(`textDocument/${feature}`, { textDocument: { uri }, ...parameters });
      const isEmpty = answer === null || (feature === 'references' && Array.isArray(answer) && answer.length === 0);
      if (isEmpty) throw new Error(`no answer to ${feature} in ${path}: ${JSON.stringify(parameters)}`);
    },
    async stop() {
      await connection.sendRequest('shutdown');
      const [stderr] = await Promise.all([
        text(child.stderr),
        once(child, 'exit'),
        connection.sendNotification('exit'),
      ]);
      return peakMegabytes(stderr);
    },
  };
}
