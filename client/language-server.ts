/** The language server's process, started with the first document that needs it, and what it tells about each. */
import { setImmediate } from 'node:timers/promises';
import {
  type CodeAction,
  commands,
  type Disposable,
  EventEmitter,
  languages,
  type Memento,
  type TextDocument,
  type Uri,
  workspace,
} from 'vscode';
import type { LanguageClient, CodeAction as ProtocolAction } from 'vscode-languageclient/node';
import {
  type Disassembly,
  type DocumentStatus,
  Method,
  type PressurePlot,
  type TargetChoice,
} from '../server/protocol';
import { ASSEMBLY_LANGUAGES, Command, EXTENSION, LISTING_SCHEME } from './names';
import { showError } from './notifications';

// Other schemes hold old revisions, whose diagnostics would only crowd the Problems view.
const SERVED_DOCUMENTS = ['file', 'untitled', LISTING_SCHEME].flatMap((scheme) =>
  [...ASSEMBLY_LANGUAGES, 'llvm'].map((language) => ({ scheme, language })),
);

const CHOICES_KEY = 'chosenTargets';

export class LanguageServer {
  private readonly statusChanged = new EventEmitter<void>();
  readonly onDidChangeStatus = this.statusChanged.event;

  private readonly statuses = new Map<string, DocumentStatus>();
  private client: Promise<LanguageClient> | undefined;

  constructor(
    private readonly commandPath: string,
    private readonly memory: Memento,
  ) {}

  register(): Disposable[] {
    for (const document of workspace.textDocuments) this.startFor(document);
    return [
      this.statusChanged,
      workspace.onDidOpenTextDocument((document) => this.startFor(document)),
      workspace.onDidCloseTextDocument((document) => this.forget(document)),
      commands.registerCommand(Command.restartServer, () => this.restart()),
    ];
  }

  statusOf(uri: Uri): DocumentStatus | undefined {
    return this.statuses.get(uri.toString());
  }

  chosenTarget(uri: Uri): string | undefined {
    return this.choices()[uri.toString()];
  }

  /** The workspace remembers the choice. Null goes back to finding the target automatically. */
  async chooseTarget(uri: Uri, target: string | null): Promise<void> {
    const choice: TargetChoice = { uri: uri.toString(), target };
    const { [choice.uri]: _previous, ...others } = this.choices();
    await this.memory.update(CHOICES_KEY, target === null ? others : { ...others, [choice.uri]: target });
    await (await this.started()).sendNotification(Method.chooseTarget, choice);
  }

  async listTargets(): Promise<string[]> {
    return (await this.started()).sendRequest<string[]>(Method.listTargets);
  }

  async disassemble(codeObject: Uri): Promise<string> {
    const client = await this.started();
    const { text } = await client.sendRequest<Disassembly>(Method.disassemble, { uri: codeObject.toString() });
    return text;
  }

  async plotPressure(document: Uri, line: number): Promise<PressurePlot | null> {
    return (await this.started()).sendRequest(Method.pressurePlot, { uri: document.toString(), line });
  }

  /** The action of one kind that applies to a whole document. */
  async sourceAction(document: Uri, kind: string): Promise<CodeAction | undefined> {
    const client = await this.started();
    const start = { line: 0, character: 0 };
    const actions = await client.sendRequest<ProtocolAction[] | null>('textDocument/codeAction', {
      textDocument: { uri: document.toString() },
      range: { start, end: start },
      context: { diagnostics: [], only: [kind] },
    });
    return client.protocol2CodeConverter.asCodeAction(actions?.find((action) => action.kind === kind));
  }

  async stop(): Promise<void> {
    const client = await this.client;
    if (client?.isRunning()) await client.stop();
  }

  private async restart(): Promise<void> {
    await this.stop();
    await this.started();
  }

  private choices(): Record<string, string> {
    return this.memory.get(CHOICES_KEY, {});
  }

  private forget(document: TextDocument): void {
    if (this.statuses.delete(document.uri.toString())) this.statusChanged.fire();
    // The next untitled document will have the same name.
    if (document.isUntitled && this.chosenTarget(document.uri) !== undefined) {
      this.chooseTarget(document.uri, null).catch(showError);
    }
  }

  private startFor(document: TextDocument): void {
    if (this.client === undefined && languages.match(SERVED_DOCUMENTS, document) > 0) this.started().catch(showError);
  }

  private async started(): Promise<LanguageClient> {
    this.client ??= this.createClient();
    const client = await this.client;
    await client.start();
    return client;
  }

  private async createClient(): Promise<LanguageClient> {
    // Loading the library takes as long as all of activation, which commands and F5 wait for.
    await setImmediate();
    const { LanguageClient, State, TransportKind } = await import('vscode-languageclient/node');
    const client = new LanguageClient(
      EXTENSION,
      'Lanewise',
      { module: this.commandPath, args: ['lsp'], transport: TransportKind.ipc },
      { documentSelector: SERVED_DOCUMENTS },
    );
    client.onNotification(Method.documentStatus, (status: DocumentStatus) => {
      this.statuses.set(status.uri, status);
      this.statusChanged.fire();
    });
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Running) this.repeatChoices(client).catch(showError);
    });
    return client;
  }

  /** A server that has just started, perhaps after a crash, knows none of them. */
  private async repeatChoices(client: LanguageClient): Promise<void> {
    for (const [uri, target] of Object.entries(this.choices())) {
      await client.sendNotification(Method.chooseTarget, { uri, target } satisfies TargetChoice);
    }
  }
}
