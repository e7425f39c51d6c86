/** The open documents, kept assembled as they and the files that they include change. */
import { isAbsolute } from 'node:path';
import { Range, type TextDocumentItem } from 'vscode-languageserver';
import { TextDocument, type TextDocumentContentChangeEvent } from 'vscode-languageserver-textdocument';
import { URI } from 'vscode-uri';
import { readIncludedText } from '../../core/assembler/includes';
import { rangeOf } from '../convert';
import type { Settings } from '../protocol';
import { sourceOptionsOf } from '../settings';
import type { AnalysisReply, AnalysisThread } from '../thread/analysis-thread';
import { FileWatcher } from './file-watcher';
import { type Build, OpenDocument } from './open-document';
import type { View } from './view';

export interface WorkspaceHost {
  settingsFor(uri: string): Promise<Settings>;
  /** Where a document's relative include paths start. */
  folderOf(path: string): string;
  /** `view` is absent for what isn't AMDGPU assembly. */
  publish(document: OpenDocument, view: View | undefined): void;
  publishFailure(document: OpenDocument, error: unknown): void;
  /** Gives the bare message. */
  logFailure(error: unknown): string;
}

/** Long enough for changes that are already on their way to arrive, so that only the last is assembled. */
const GATHER_MS = 1;
/** After this long without a change, long files are checked and hovers are prepared. */
const IDLE_MS = 100;
const NO_CHANGE = { range: Range.create(0, 0, 0, 0), text: '' };

export class Workspace {
  private readonly documents = new Map<string, OpenDocument>();
  private readonly chosenTargets = new Map<string, string>();
  /** The builds are held weakly, so that an old one can go while the next is made. */
  private readonly published = new WeakMap<OpenDocument, { build: WeakRef<Build> | undefined; version: number }>();
  private readonly watcher = new FileWatcher((path) => this.invalidate(path));
  private readonly waiting: (() => void)[] = [];
  private settingsLoaded: Promise<void> = Promise.resolve();
  private refreshTimer: NodeJS.Timeout | undefined;
  private idleTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly host: WorkspaceHost,
    private readonly thread: AnalysisThread,
  ) {}

  document(uri: string): OpenDocument | undefined {
    return this.documents.get(uri);
  }

  open({ uri, languageId, version, text }: TextDocumentItem): void {
    const document = new OpenDocument(TextDocument.create(uri, languageId, version, text));
    this.documents.set(uri, document);
    this.loadSettings([document]).catch((error) => this.host.publishFailure(document, error));
  }

  change(uri: string, changes: TextDocumentContentChangeEvent[], version: number): void {
    const document = this.documents.get(uri);
    if (document === undefined) return;
    // An empty list of changes still moves the version on.
    for (const event of changes.length > 0 ? changes : [NO_CHANGE]) {
      const change = document.change(event, version);
      for (const each of this.documents.values()) each.follow(change);
    }
    this.invalidate(document.path, document);
  }

  close(uri: string): void {
    const document = this.documents.get(uri);
    this.documents.delete(uri);
    if (document === undefined) return;
    this.thread.forget(document.path);
    this.invalidate(document.path);
  }

  shutDown(): void {
    for (const { path } of this.documents.values()) this.thread.forget(path);
    this.documents.clear();
    this.watcher.watchOnly(new Set());
    clearTimeout(this.idleTimer);
  }

  chooseTarget(uri: string, target: string | null): void {
    if (target === null) this.chosenTargets.delete(uri);
    else this.chosenTargets.set(uri, target);
    const document = this.documents.get(uri);
    if (document !== undefined) this.invalidate(document.path, document);
  }

  async loadSettings(documents = [...this.documents.values()]): Promise<void> {
    const loading = documents.map(async (document) => {
      document.settings = await this.host.settingsFor(document.text.uri);
      this.invalidate(document.path, document);
    });
    this.settingsLoaded = Promise.allSettled([this.settingsLoaded, ...loading]).then(() => undefined);
    await Promise.all(loading);
  }

  /** Waits until all changes so far are assembled. */
  async settle(): Promise<void> {
    await this.settingsLoaded;
    await this.waitWhile(() => this.refreshTimer !== undefined);
  }

  /** Waits until a long file has also been through the analysis thread, or has changed again. */
  async settleAnalysis(document: OpenDocument): Promise<void> {
    const { version } = document.text;
    const isCurrent = (): boolean => this.document(document.text.uri) === document && document.text.version === version;
    await this.settle();
    await this.waitWhile(
      () => this.refreshTimer !== undefined || (isCurrent() && this.buildServing(document)?.job !== undefined),
    );
  }

  private async waitWhile(condition: () => boolean): Promise<void> {
    while (condition()) await new Promise<void>((resolve) => this.waiting.push(resolve));
  }

  /** As of the last build, which `settle` brings up to date. */
  viewOf(document: OpenDocument): View | undefined {
    const { settings, path, text } = document;
    const build = this.buildServing(document);
    const file = build?.model.file(path);
    if (settings === undefined || build === undefined || file === undefined) return undefined;
    if (build.model.assembly.dialect === 'foreign') return undefined;
    const uris = new Map([...this.documents.values()].map((open) => [open.path, open.text.uri]));
    const locate: View['locate'] = (range) => {
      const uri = uris.get(range.file) ?? URI.file(range.file).toString();
      uris.set(range.file, uri);
      return { uri, range: rangeOf(range) };
    };
    return {
      uri: text.uri,
      model: build.model,
      findings: build.findings,
      failure: build.failure,
      file,
      settings,
      locate,
    };
  }

  /** An included file seldom assembles by itself, so it is seen through an open file that includes it. */
  private buildServing(document: OpenDocument): Build | undefined {
    const all = [...this.documents.values()];
    const includersOf = (included: OpenDocument): OpenDocument[] =>
      all.filter((other) => other !== included && other.build?.model.file(included.path) !== undefined);
    return (includersOf(document).find((includer) => includersOf(includer).length === 0) ?? document).build;
  }

  private invalidate(path: string, changed?: OpenDocument): void {
    for (const document of this.documents.values()) {
      document.isStale ||= document === changed || document.build?.model.dependencies.has(path) === true;
      if (document.isStale) this.thread.cancel(document.path);
    }
    clearTimeout(this.idleTimer);
    clearTimeout(this.refreshTimer);
    this.refreshTimer = setTimeout(() => this.refresh(), GATHER_MS);
  }

  private refresh(): void {
    this.refreshTimer = undefined;
    const documents = [...this.documents.values()].filter(({ settings }) => settings !== undefined);
    for (const document of documents) this.guard(document, () => this.rebuildIfStale(document));
    for (const document of documents) this.guard(document, () => this.publishIfChanged(document));
    this.watcher.watchOnly(new Set(documents.flatMap(({ build }) => [...(build?.model.dependencies ?? [])])));
    this.wake();

    this.idleTimer = setTimeout(() => this.useIdleTime(), IDLE_MS);
  }

  private wake(): void {
    for (const resolve of this.waiting.splice(0)) resolve();
  }

  private useIdleTime(): void {
    this.idleTimer = undefined;
    this.checkNext();
    for (const document of this.documents.values()) {
      this.guard(document, () => this.viewOf(document)?.model.prepare(document.path));
    }
  }

  private checkNext(): void {
    const document = [...this.documents.values()].find(({ build }) => build?.job !== undefined);
    const build = document?.build;
    const isTyping = this.refreshTimer !== undefined || this.idleTimer !== undefined;
    if (document === undefined || build?.job === undefined || this.thread.isBusy || isTyping) return;
    this.thread.analyse(build.job, (reply) => {
      const isCurrent = document.build === build && !document.isStale && this.document(document.text.uri) === document;
      if (isCurrent) this.receive(document, build, reply);
      this.wake();
      this.checkNext();
    });
  }

  private receive(document: OpenDocument, { model }: Build, reply: AnalysisReply): void {
    if (reply.kind === 'cancelled') return;
    if (reply.kind === 'failed') {
      document.fail(model, this.host.logFailure(reply.error));
    } else {
      for (const [position, curves] of reply.pressures.entries())
        model.program.routines[position]?.adoptPressure(curves);
      document.complete(model, reply.findings);
    }
    // A refresh that is on its way publishes everything anyway.
    for (const each of this.refreshTimer === undefined ? this.documents.values() : []) {
      if (each.settings !== undefined) this.guard(each, () => this.publishIfChanged(each));
    }
  }

  private rebuildIfStale(document: OpenDocument): void {
    const { settings, path, text } = document;
    if (!document.isStale || !document.isAssembly || settings === undefined) return;
    document.isStale = false;
    const target = this.chosenTargets.get(text.uri);
    const readFile = (included: string): string | undefined => this.readFile(included);
    document.rebuild({ ...sourceOptionsOf(settings, path, this.host.folderOf(path)), target, readFile });
    if (target !== undefined && document.build?.model.assembly.targetOrigin === 'file') {
      // The file has come to state a target, which ends the choice.
      this.chosenTargets.delete(text.uri);
      document.isStale = true;
      this.rebuildIfStale(document);
    }
  }

  private publishIfChanged(document: OpenDocument): void {
    const build = this.buildServing(document);
    const previous = this.published.get(document);
    const isSameBuild = build === undefined ? previous?.build === undefined : previous?.build?.deref() === build;
    if (isSameBuild && previous?.version === document.text.version) return;
    this.notePublished(document, build);
    this.host.publish(document, this.viewOf(document));
  }

  private notePublished(document: OpenDocument, build: Build | undefined): void {
    this.published.set(document, { build: build && new WeakRef(build), version: document.text.version });
  }

  private guard(document: OpenDocument, work: () => void): void {
    try {
      work();
    } catch (error) {
      this.notePublished(document, document.build);
      this.host.publishFailure(document, error);
    }
  }

  private readFile(path: string): string | undefined {
    const open = [...this.documents.values()].find((document) => document.path === path);
    // A path beside a document that is no file would start wherever the server happens to run.
    return open?.text.getText() ?? (isAbsolute(path) ? readIncludedText(path, {}) : undefined);
  }
}
