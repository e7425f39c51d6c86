/** Which files a compiler must translate first. */
import { extname } from 'node:path';
import type { Language } from '../toolchain/compile';

const LANGUAGES = new Map<string, Language>([
  ...['.hip', '.cpp', '.cc', '.cxx', '.cu'].map((extension) => [extension, 'hip'] as const),
  ['.c', 'c'],
  ['.cl', 'opencl'],
]);

/** Undefined for what is not clang's. */
export function languageOf(path: string): Language | undefined {
  return LANGUAGES.get(extname(path).toLowerCase());
}

export function isIr(path: string): boolean {
  return extname(path).toLowerCase() === '.ll';
}

export function needsCompiler(path: string): boolean {
  return isIr(path) || languageOf(path) !== undefined;
}
