/** The way into the assembler, for both dialects. */
import { defaultWaveSize } from '../isa/target';
import type { Assembly, Source, SourceOptions } from './assembly';
import { finishAssembly } from './builder/finish';
import { ProgramBuilder } from './builder/program-builder';
import { AssemblyCache } from './cache';
import { recogniseDialect } from './dialect';
import { assembleGas } from './gas/assemble-gas';
import { readIncludedText } from './includes';
import { silenceTest } from './silencing';
import { assembleSp3 } from './sp3/assemble-sp3';
import { DEFAULT_TARGET } from './target-choice';

/** Never throws for bad source. Give the same cache for each version of a document. */
export function assemble(source: Source, options: SourceOptions = {}, cache = new AssemblyCache()): Assembly {
  const dialect = recogniseDialect(source.text);
  if (dialect === 'foreign') return foreignAssembly(cache);
  const isSp3 = dialect === 'sp3' || /\.sp3$/i.test(source.path);
  const texts = new Map([[source.path, source.text]]);
  const readFile = (path: string): string | undefined => {
    const text = readIncludedText(path, options);
    if (text !== undefined) texts.set(path, text);
    return text;
  };
  const assembly = (isSp3 ? assembleSp3 : assembleGas)(source, { ...options, readFile }, cache);
  return Object.assign(assembly, { isSilenced: silenceTest(texts, options.silence) });
}

function foreignAssembly(cache: AssemblyCache): Assembly {
  const machine = cache.machine(DEFAULT_TARGET, defaultWaveSize(DEFAULT_TARGET));
  return finishAssembly(new ProgramBuilder(machine, { target: DEFAULT_TARGET }, cache), 'foreign', 'default');
}
