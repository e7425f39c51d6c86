/** Puts the C preprocessor ahead of LLVM's syntax, for the files that want it. */
import type { Target } from '../../../isa/target';
import type { Source, SourceOptions } from '../../assembly';
import type { AssemblyCache } from '../../cache';
import { plainlyUsesPreprocessor } from '../../preprocessor/directives';
import { isCutShort, type Preprocessed, type PreprocessedFile, preprocess } from '../../preprocessor/preprocess';
import { type ParsedFile, SourceCache } from './source-cache';

export interface PreparedSource {
  readonly main: ParsedFile;
  readonly preprocessed: Preprocessed | undefined;
  /** Each `#include` has become an `.include` of one of these names. */
  readonly inclusions: ReadonlyMap<string, ParsedFile>;
}

/** `target` is the one given from outside the file. */
export function prepareSource(
  source: Source,
  options: SourceOptions,
  target: Target | undefined,
  cache: AssemblyCache,
): PreparedSource {
  const sources = cache.part(SourceCache);
  const inclusions = new Map<string, ParsedFile>();
  const isMarked = source.path.endsWith('.S');
  if (!isMarked && !plainlyUsesPreprocessor(source.text))
    return { main: sources.file(source.path, source.text), preprocessed: undefined, inclusions };

  const convert = ({ path, text, lines }: PreprocessedFile): ParsedFile => {
    const written = sources.file(path, text).statements;
    const code = written.map(() => '');
    for (const entry of lines) {
      code[entry.line] = 'included' in entry ? includeDirective(convert(entry.included)) : entry.text;
    }
    return { ...sources.file(`${path} preprocessed`, code.join('\n')), path, written };
  };
  const includeDirective = (file: ParsedFile): string => {
    const name = `#include ${inclusions.size}`;
    inclusions.set(name, file);
    return `.include "${name}"`;
  };
  const defines = { ...predefinedMacros(target), ...options.defines };
  const preprocessed = preprocess(source, { ...options, defines }, isMarked ? 'unknown' : 'anything', cache);
  const main = convert(isCutShort(preprocessed) ? { ...source, lines: [] } : preprocessed.main);
  return { main, preprocessed, inclusions };
}

/** Those of clang's that assembly tests for. */
function predefinedMacros(target: Target | undefined): SourceOptions['defines'] {
  const always = { __ASSEMBLER__: 1, __AMDGPU__: 1, __AMDGCN__: 1 };
  if (target === undefined) return always;
  return {
    ...always,
    [`__${target.name.replaceAll('-', '_')}__`]: 1,
    [`__${target.generation.toUpperCase()}__`]: 1,
    __amdgcn_processor__: `"${target.name}"`,
  };
}
