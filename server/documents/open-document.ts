import { TextDocument, type TextDocumentContentChangeEvent } from 'vscode-languageserver-textdocument';
import { findings } from '../../core/analysis/findings';
import { SourceModel } from '../../core/analysis/source/source-model';
import type { SourceOptions } from '../../core/assembler/assembly';
import { AssemblyCache } from '../../core/assembler/cache';
import type { Diagnostic } from '../../core/support/diagnostic';
import { pathOf } from '../convert';
import type { Settings } from '../protocol';
import type { AnalysisJob } from '../thread/analysis-thread';
import { type Change, changeBetween, shiftFindings } from './shift';

/** One version of a document, assembled. */
export interface Build {
  readonly model: SourceModel;
  readonly findings: readonly Diagnostic[];
  /** Present until the checks have run. Until then, `findings` has fresh syntax errors and the rest from before. */
  readonly job?: AnalysisJob;
  /** Why the checks gave nothing. */
  readonly failure?: string;
}

/** Up to here the checks take a few milliseconds, and run at once. */
const MOST_INSTRUCTIONS_AT_ONCE = 5000;

export class OpenDocument {
  readonly path: string;
  /** Absent until the client has answered. */
  settings: Settings | undefined;
  build: Build | undefined;
  /** Something that the build depends on has changed. */
  isStale = true;
  /** What the checks last found, moved along with the text. Absent until they have run once. */
  private checked: readonly Diagnostic[] | undefined;
  private readonly cache = new AssemblyCache();

  constructor(readonly text: TextDocument) {
    this.path = pathOf(text.uri);
  }

  /** LLVM IR is only served for the assembly in its FileCheck lines. */
  get isAssembly(): boolean {
    return this.text.languageId !== 'llvm';
  }

  /** A push now would be empty, and might be taken for a clean file. */
  get hasNothingToShowYet(): boolean {
    return this.checked === undefined && this.build?.job !== undefined && this.build.findings.length === 0;
  }

  /** Gives the change by its place, also for a client that sends the whole text. */
  change(event: TextDocumentContentChangeEvent, version: number): Change {
    const { path, text } = this;
    const change = 'range' in event ? { path, ...event } : changeBetween(path, text.getText(), event.text);
    TextDocument.update(text, [event], version);
    return change;
  }

  /** The change may be to a file that this one includes. */
  follow(change: Change): void {
    this.checked &&= shiftFindings(this.checked, change);
  }

  rebuild({ readFile, ...options }: SourceOptions): void {
    const earlier = { cache: this.cache, ...this.build?.model.reusable };
    // If assembling fails, there must be no build of another text.
    this.build = undefined;
    const source = { path: this.path, text: this.text.getText() };
    const model = new SourceModel(source, { ...options, readFile }, earlier);
    if ((model.assembly.functions.at(-1)?.end ?? 0) <= MOST_INSTRUCTIONS_AT_ONCE) {
      this.complete(model, findings(model.program));
      return;
    }
    const included = model.allFiles.filter((file) => file !== model.mainFile);
    const job = { source, options, files: new Map(included.map(({ path, text }) => [path, text])) };
    this.build = { model, findings: [...model.assembly.diagnostics.filter(isSyntax), ...(this.checked ?? [])], job };
  }

  complete(model: SourceModel, all: readonly Diagnostic[]): void {
    this.build = { model, findings: all };
    // A fix for an earlier text could do harm.
    this.checked = all.filter((finding) => !isSyntax(finding)).map((finding) => ({ ...finding, fix: undefined }));
  }

  fail(model: SourceModel, failure: string): void {
    this.build = { model, findings: model.assembly.diagnostics, failure };
    this.checked = [];
  }
}

function isSyntax({ code }: Diagnostic): boolean {
  return code.startsWith('syntax/');
}
