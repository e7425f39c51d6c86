import { TextDocument, type TextDocumentContentChangeEvent } from 'vscode-languageserver-textdocument';
import { findings } from '../core/analysis/findings';
import { SourceModel } from '../core/analysis/source/source-model';
import type { SourceOptions } from '../core/assembler/assembly';
import { AssemblyCache } from '../core/assembler/cache';
import type { Diagnostic } from '../core/support/diagnostic';
import { pathOf } from './convert';
import type { Settings } from './protocol';

/** One version of a document, assembled. */
export interface Build {
  readonly model: SourceModel;
  readonly findings: readonly Diagnostic[];
}

export class OpenDocument {
  readonly path: string;
  /** Absent until the client has answered. */
  settings: Settings | undefined;
  build: Build | undefined;
  /** Something that the build depends on has changed. */
  isStale = true;
  private readonly cache = new AssemblyCache();

  constructor(readonly text: TextDocument) {
    this.path = pathOf(text.uri);
  }

  /** LLVM IR is only served for the assembly in its FileCheck lines. */
  get isAssembly(): boolean {
    return this.text.languageId !== 'llvm';
  }

  change(changes: TextDocumentContentChangeEvent[], version: number): void {
    TextDocument.update(this.text, changes, version);
  }

  rebuild(options: SourceOptions): void {
    const earlier = { cache: this.cache, program: this.build?.model.program };
    // If assembling fails, there must be no build of another text.
    this.build = undefined;
    const model = new SourceModel({ path: this.path, text: this.text.getText() }, options, earlier);
    this.build = { model, findings: findings(model.program) };
  }
}
