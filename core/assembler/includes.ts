/** Finds and reads included files, for both dialects. */
import { readFileSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import type { Span } from '../isa/statement';
import { decodeText } from '../support/files';
import type { SourceOptions } from './assembly';
import { SourceFault } from './builder/fault';

export interface IncludedFile<Content> {
  /** If there is no such file, the first place where it was sought. */
  readonly path: string;
  readonly content: Content | undefined;
}

/** Looks beside the including file, then beside the main file, then in the include paths. */
export function findInclude<Content>(
  name: string,
  includers: readonly string[],
  options: SourceOptions,
  read: (path: string) => Content | undefined,
): IncludedFile<Content> {
  const folders = [...includers.map((path) => dirname(path)), ...(options.includePaths ?? [])];
  const candidates = isAbsolute(name) ? [name] : [...new Set(folders.map((folder) => join(folder, name)))];
  for (const path of candidates) {
    const content = read(path);
    if (content !== undefined) return { path, content };
  }
  return { path: candidates[0] ?? name, content: undefined };
}

export function missingInclude(name: string, span: Span): SourceFault {
  return new SourceFault('syntax/include', `cannot find ${name} beside this file or in the include paths`, span);
}

export function readIncludedText(path: string, options: SourceOptions): string | undefined {
  if (options.readFile !== undefined) return options.readFile(path);
  const bytes = readPlainFile(path);
  return bytes && decodeText(bytes);
}

/** A device or a pipe could block for ever, so only plain files count. */
export function readPlainFile(path: string): Uint8Array | undefined {
  try {
    return statSync(path).isFile() ? readFileSync(path) : undefined;
  } catch {
    return undefined;
  }
}
