/** What the server asks of the client, and what it tells it unasked. */
import { dirname } from 'node:path';
import {
  type ClientCapabilities,
  type Connection,
  type Diagnostic,
  DidChangeConfigurationNotification,
  ErrorCodes,
  type InitializeParams,
  MarkupKind,
  ResponseError,
} from 'vscode-languageserver';
import type { Assembly } from '../core/assembler/assembly';
import { UserError } from '../core/support/errors';
import { fitDiagnostic } from './capabilities';
import { isInside, pathOf } from './convert';
import type { OpenDocument } from './documents/open-document';
import type { View } from './documents/view';
import type { WorkspaceHost } from './documents/workspace';
import { aboutWholeFile, diagnosticsOf } from './features/diagnostics';
import { type DocumentStatus, Method, type Settings, type TargetOrigin } from './protocol';
import { readSettings } from './settings';

const SECTION = 'lanewise';

const ORIGINS: Readonly<Record<Assembly['targetOrigin'], TargetOrigin>> = {
  file: 'file',
  option: 'choice',
  'run-line': 'runLine',
  setting: 'setting',
  instructions: 'inferred',
  default: 'inferred',
};

export class ClientLink implements WorkspaceHost {
  private client: Omit<InitializeParams, 'processId' | 'rootUri'> = { capabilities: {} };
  private phase: 'starting' | 'running' | 'ending' = 'starting';
  private folders: string[] = [];
  private pushedSettings: unknown;
  private readonly lastSent = new WeakMap<
    OpenDocument,
    { status: string; version: number; model: WeakRef<View['model']> | undefined }
  >();

  constructor(private readonly connection: Connection) {}

  get capabilities(): ClientCapabilities {
    return this.client.capabilities;
  }

  get isRunning(): boolean {
    return this.phase === 'running';
  }

  /** The client lists them as it prefers them. */
  get hoverKind(): MarkupKind {
    return this.capabilities.textDocument?.hover?.contentFormat?.find(MarkupKind.is) ?? MarkupKind.PlainText;
  }

  initialize(params: InitializeParams): void {
    if (this.phase !== 'starting') throw new ResponseError(ErrorCodes.InvalidRequest, 'already initialized');
    const roots = params.workspaceFolders?.map(({ uri }) => uri) ?? (params.rootUri ? [params.rootUri] : []);
    this.folders = roots.map(pathOf);
    this.client = params;
    this.phase = 'running';
  }

  shutDown(): void {
    this.requireRunning();
    this.phase = 'ending';
  }

  requireRunning(): void {
    if (this.phase === 'starting') throw new ResponseError(ErrorCodes.ServerNotInitialized, 'not initialized yet');
    if (this.phase === 'ending') throw new ResponseError(ErrorCodes.InvalidRequest, 'the server has been shut down');
  }

  listenForChanges(onFoldersChanged: () => void): void {
    const { workspace } = this.client.capabilities;
    if (workspace?.didChangeConfiguration?.dynamicRegistration) {
      this.send(this.connection.client.register(DidChangeConfigurationNotification.type, { section: SECTION }));
    }
    if (workspace?.workspaceFolders) {
      this.connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
        const kept = this.folders.filter((folder) => !removed.some(({ uri }) => pathOf(uri) === folder));
        this.folders = [...kept, ...added.map(({ uri }) => pathOf(uri))];
        onFoldersChanged();
      });
    }
  }

  /** For clients that send their settings, and can't be asked. */
  receiveSettings(settings: Readonly<Record<string, unknown>> | null | undefined): void {
    this.pushedSettings = settings?.[SECTION];
  }

  async settingsFor(scopeUri: string): Promise<Settings> {
    const current: unknown = this.client.capabilities.workspace?.configuration
      ? await this.connection.workspace.getConfiguration({ scopeUri, section: SECTION }).catch(() => undefined)
      : this.pushedSettings;
    return readSettings(this.client.initializationOptions, current);
  }

  folderOf(path: string): string {
    const enclosing = this.folders.filter((folder) => isInside(folder, path)).sort();
    return enclosing.at(-1) ?? this.folders[0] ?? dirname(path);
  }

  publish(document: OpenDocument, view: View | undefined): void {
    const { uri, version } = document.text;
    const isPremature = document.hasNothingToShowYet && view?.model === document.build?.model;
    if (!isPremature) this.sendDiagnostics(uri, version, view === undefined ? [] : diagnosticsOf(view));
    if (!document.isAssembly) return;

    const status = statusOf(uri, view);
    const previous = this.lastSent.get(document);
    this.lastSent.set(document, { status: JSON.stringify(status), version, model: view && new WeakRef(view.model) });
    if (previous?.status !== JSON.stringify(status))
      this.send(this.connection.sendNotification(Method.documentStatus, status));
    // After an edit the client asks again by itself, but not when a setting or another file has changed.
    if (previous?.version === version && previous.model?.deref() !== view?.model) this.askToRefresh();
  }

  publishFailure({ text }: OpenDocument, error: unknown): void {
    const message =
      error instanceof UserError ? error.message : `Lanewise failed on this file: ${this.logFailure(error)}`;
    this.sendDiagnostics(text.uri, text.version, [aboutWholeFile(message)]);
  }

  sendDiagnostics(uri: string, version: number | undefined, diagnostics: Diagnostic[]): void {
    const fitted = diagnostics.map((diagnostic) => fitDiagnostic(this.capabilities, diagnostic));
    this.send(this.connection.sendDiagnostics({ uri, version, diagnostics: fitted }));
  }

  /** Writes the stack to the client's log, and gives the bare message. */
  logFailure(error: unknown): string {
    this.connection.console.error(error instanceof Error ? (error.stack ?? error.message) : String(error));
    return error instanceof Error ? error.message : String(error);
  }

  private askToRefresh(): void {
    const { workspace } = this.client.capabilities;
    const { connection } = this;
    if (workspace?.inlayHint?.refreshSupport) this.send(connection.languages.inlayHint.refresh());
    if (workspace?.codeLens?.refreshSupport) this.send(connection.sendRequest('workspace/codeLens/refresh'));
    if (workspace?.semanticTokens?.refreshSupport)
      this.send(connection.sendRequest('workspace/semanticTokens/refresh'));
  }

  /** Nothing waits for these messages, and a client that refuses one must not end the server. */
  private send(message: Promise<unknown>): void {
    message.catch(() => undefined);
  }
}

function statusOf(uri: string, view: View | undefined): DocumentStatus {
  if (view === undefined) return { uri, isAmdgpu: false };
  const { machine, targetOrigin } = view.model.assembly;
  return {
    uri,
    isAmdgpu: true,
    target: machine.target.name,
    waveSize: machine.waveSize,
    origin: ORIGINS[targetOrigin],
  };
}
