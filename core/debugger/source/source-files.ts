/** The files that debug information names, as they are on this machine. */
import { existsSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import type { Program } from '../../launch/program';
import { decodeText, readBytes } from '../../support/files';
import { isLibraryFile } from '../../toolchain/library-files';
import { STRING_OR_COMMENT_IN_C } from '../program/break-here';

export class SourceFiles {
  /** Those of the user's files that are not there. */
  readonly absent = new Set<string>();
  private readonly paths = new Map<string, string | undefined>();
  private readonly code = new Map<string, readonly string[]>();

  constructor(private readonly program: Program) {}

  /** Undefined for a file that can't be shown, or that belongs to the compiler or to HIP. */
  find(name: string): string | undefined {
    if (!this.paths.has(name)) this.paths.set(name, isLibraryFile(name) ? undefined : this.search(name));
    return this.paths.get(name);
  }

  read(path: string): string {
    const { compilation } = this.program;
    return (path === compilation?.source ? compilation.text : undefined) ?? decodeText(readBytes(path));
  }

  /** The lines of a file, with comments and strings blanked out. */
  codeLines(path: string): readonly string[] {
    const blank = (text: string): string => text.replace(/[^\n]/g, ' ');
    const lines = this.code.get(path) ?? this.read(path).replace(STRING_OR_COMMENT_IN_C, blank).split('\n');
    this.code.set(path, lines);
    return lines;
  }

  /** A program that was built elsewhere may have its sources beside it, under any tail of their paths. */
  private search(name: string): string | undefined {
    if (name === this.program.compilation?.source) return name;
    const parts = name.split(/[\\/]/).filter((part) => part !== '');
    const beside = parts.map((_, skipped) => join(dirname(this.program.path), ...parts.slice(skipped)));
    const path = [...(isAbsolute(name) ? [name] : []), ...beside].find(isRegularFile);
    if (path === undefined) this.absent.add(name);
    return path;
  }
}

function isRegularFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}
