/** The language server. It routes the protocol's messages; what they mean for GPU code is core's business. */
import type { Connection } from 'vscode-languageserver';
import { name, version } from '../package.json';
import { serverCapabilities } from './capabilities';
import { ClientLink } from './client-link';
import { Workspace } from './documents/workspace';
import { Handlers } from './handlers';
import { requireShape, Shape } from './params';
import { Method, type TargetChoice } from './protocol';
import { answerRequests } from './requests';
import { AnalysisThread, type Port } from './thread/analysis-thread';

export function serve(connection: Connection, startThread: () => Port): void {
  const client = new ClientLink(connection);
  const workspace = new Workspace(client, new AnalysisThread(startThread));
  const handle = new Handlers(client, workspace);
  const loadSettings = (): void => void workspace.loadSettings().catch((error) => client.logFailure(error));

  connection.onInitialize((params) => {
    requireShape(Shape.greeting, params);
    client.initialize(params);
    return { capabilities: serverCapabilities(params.capabilities), serverInfo: { name, version } };
  });
  connection.onInitialized(handle.notification(Shape.anything, () => client.listenForChanges(loadSettings)));
  connection.onShutdown(() => {
    client.shutDown();
    workspace.shutDown();
  });
  connection.onDidChangeConfiguration(
    handle.notification(Shape.settings, ({ settings }) => {
      client.receiveSettings(settings);
      loadSettings();
    }),
  );

  connection.onDidOpenTextDocument(
    handle.notification(Shape.opening, ({ textDocument }) => workspace.open(textDocument)),
  );
  connection.onDidChangeTextDocument(
    handle.notification(Shape.change, ({ textDocument, contentChanges }) =>
      workspace.change(textDocument.uri, contentChanges, textDocument.version),
    ),
  );
  connection.onDidCloseTextDocument(
    handle.notification(Shape.document, ({ textDocument }) => {
      workspace.close(textDocument.uri);
      client.sendDiagnostics(textDocument.uri, undefined, []);
    }),
  );
  connection.onNotification(
    Method.chooseTarget,
    handle.notification(Shape.choice, ({ uri, target }: TargetChoice) => workspace.chooseTarget(uri, target)),
  );

  answerRequests(connection, handle, client, workspace);
  connection.listen();
}
