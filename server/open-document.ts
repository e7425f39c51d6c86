import { TextDocument, type TextDocumentContentChangeEvent } from 'vscode-languageserver-textdocument';
import { findings } from '../core/analysis/findings';
import { Program } from '../core/analysis/program';
import { SourceModel } from '../core/analysis/source/source-model';
import { assemble } from '../core/assembler/assemble';
import type { SourceOptions } from '../core/assembler/assembly';
import { AssemblyCache } from '../core/assembler/cache';
import type { Diagnostic } from '../core/support/diagnostic';
import { pathOf } from './convert';
import type { Settings } from './protocol';

/** One version of a document, assembled. */
export interface Build {
  readonly model: SourceModel;
  readonly findings: readonly Diagnostic[];
  /** Every other file that was sought, whether or not it was there. */
  readonly dependencies: ReadonlySet<string>;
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

  rebuild(options: SourceOptions, readFile: (path: string) => string | undefined): void {
    const previous = this.build?.model.program;
    this.build = undefined;
    const source = { path: this.path, text: this.text.getText() };
    const texts = new Map([[source.path, source.text]]);
    const dependencies = new Set<string>();
    const readAndRecord = (path: string): string | undefined => {
      dependencies.add(path);
      const text = texts.get(path) ?? readFile(path);
      if (text !== undefined) texts.set(path, text);
      return text;
    };
    const program = new Program(assemble(source, { ...options, readFile: readAndRecord }, this.cache), previous);
    this.build = { model: new SourceModel(program, texts), findings: findings(program), dependencies };
  }
}
