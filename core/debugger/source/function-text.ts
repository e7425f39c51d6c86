/** What debug information leaves out, and the text of a function tells. */
import type { Place } from '../model';
import type { SourceFiles } from './source-files';

export interface DynamicArray {
  readonly name: string;
  readonly elementType: string;
}

/** What may stand around the type in a declaration. */
const DECORATIONS =
  /\b(?:__align__|alignas|__attribute__)\s*\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)|\b(?:volatile|const)\b/g;
const DYNAMIC_ARRAYS = [
  /\b(?:extern\s+__shared__|__shared__\s+extern)\s+([\w:\s]+?)\s+(\w+)\s*\[\s*\]/g,
  /\bHIP_DYNAMIC_SHARED\s*\(\s*([\w:\s]+?)\s*,\s*(\w+)\s*\)/g,
];

/** From the opening brace to the closing one, without comments and strings. */
export function bodyOf(files: SourceFiles, { file, line }: Place): string | undefined {
  const text = files.codeLines(file).slice(line).join('\n');
  let depth = 0;
  for (const { 0: brace, index } of text.matchAll(/[{}]/g)) {
    depth += brace === '{' ? 1 : -1;
    if (depth <= 0) return depth === 0 ? text.slice(text.indexOf('{'), index + 1) : undefined;
  }
  return undefined;
}

/** The `extern __shared__` arrays, of which clang says nothing. */
export function dynamicArraysIn(text: string): DynamicArray[] {
  const plain = text.replace(DECORATIONS, '');
  const matches = DYNAMIC_ARRAYS.flatMap((pattern) => [...plain.matchAll(pattern)]);
  return matches.map(([, elementType = '', name = '']) => ({ elementType, name }));
}

/**
 * False only if every use of a number or a pointer plainly reads it: as an index, an operand or the start of an access.
 * Standing alone between brackets, commas or after `=`, it might be bound to a reference, or passed to a macro.
 */
export function mayChange(body: string, name: string): boolean {
  const uses = body.matchAll(new RegExp(`(?<![\\w$.])${name.replace(/\W/g, '\\$&')}(?![\\w$])`, 'g'));
  return [...uses].some(({ index }) => {
    const before = body.slice(Math.max(0, index - 200), index).trimEnd();
    const after = body.slice(index + name.length, index + name.length + 200).trimStart();
    if (/^(?:\[|->)/.test(after)) return false;
    if (/^[\s)]*(?:\+\+|--)/.test(after)) return true;
    // After a star that starts a statement, it is the target of the pointer that is assigned to.
    if (/^[\s)]*(?:[-+*/%&|^]|<<|>>)?=(?!=)/.test(after)) return !/[;{})]\s*\*$/.test(before);
    if (/(?:\+\+|--|[=(,{?:;]\s*&|\)\s*&|return\s*&)[\s(]*$/.test(before)) return true;
    const isAlone = /^[,;)}:]/.test(after) && /(?:[,({?:]|(?<![-+*/%&|^<>=!])=)$/.test(before);
    const isCopied = /(?:\b(?:if|while|switch)\s*\(|[;{}(][^&;{}(]*=)$/.test(before);
    return isAlone && !isCopied;
  });
}
