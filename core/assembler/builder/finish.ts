/** Turns what a builder has collected into an assembly. */
import type { CodeObject } from '../../object/code-object';
import { describeImage } from '../../object/describe';
import { writeElf } from '../../object/elf/write';
import { endOfImage, isExecutable, MAX_IMAGE_BYTES, placeSections } from '../../object/layout';
import { link } from '../../object/link';
import type { LinkedImage, ModuleSymbol } from '../../object/module';
import { metadataNote } from '../../object/notes';
import { UserError } from '../../support/errors';
import { groupBy } from '../../support/group-by';
import type { Assembly, SourceSymbol, TargetOrigin, VisibleSymbols } from '../assembly';
import { FixupResolver, type PendingRelocation } from './fixups';
import { functionsIn } from './functions';
import { completeKernels } from './kernels';
import { addLineTable } from './line-info';
import { CodeEntry } from './placed-instruction';
import type { ProgramBuilder } from './program-builder';
import type { SectionBuffer } from './section';
import { moduleSymbol, sourceSymbol } from './source-symbols';
import type { ProgramSymbol } from './symbol';

/** Variables that a front end keeps itself, because they have scopes. */
export interface ScopedSymbols {
  readonly visible: VisibleSymbols;
  /** Gives the builder's symbols together with the outermost of these. */
  addTo(symbols: ReadonlyMap<string, SourceSymbol>): Map<string, SourceSymbol>;
}

export function finishAssembly(
  builder: ProgramBuilder,
  dialect: Assembly['dialect'],
  targetOrigin: TargetOrigin,
  scoped?: ScopedSymbols,
): Assembly {
  builder.decodeDataWords();
  const sections = [...builder.sections.values()];
  placeSections(sections);
  const code = sections.filter(isExecutable).sort((a, b) => a.address - b.address);
  numberInstructions(code);
  builder.cache.codeLengths = new Map([...builder.sections].map(([key, section]) => [key, section.code.length]));

  const { diagnostics } = builder.reporter;
  const reported = diagnostics.length;
  for (const step of builder.finalSteps) step();
  const resolver = new FixupResolver(builder.reporter, builder.symbols);
  for (const fixup of builder.fixups) resolver.apply(fixup);
  const kernels = completeKernels(builder);
  if (builder.isCutShort) diagnostics.length = reported;
  const labels = labelsBySection(builder.symbols.values());

  let entries: CodeEntry[] | undefined;
  const instructions = (): CodeEntry[] => (entries ??= listInstructions(code));
  let symbols: Map<string, SourceSymbol> | undefined;
  let image: LinkedImage | undefined;
  let codeObject: CodeObject | undefined;
  const linked = (): LinkedImage => (image ??= linkProgram(builder, resolver.relocations));
  return {
    dialect,
    targetOrigin,
    machine: builder.machine,
    targetId: builder.targetId,
    abi: builder.abi,
    diagnostics,
    get instructions() {
      return instructions();
    },
    functions: code.flatMap((section) => functionsIn(section, labels.get(section) ?? [], kernels)),
    get symbols() {
      if (symbols !== undefined) return symbols;
      const defined = [...builder.symbols].filter(([, symbol]) => symbol.isDefined);
      const own = new Map(defined.map(([name, symbol]) => [name, sourceSymbol(symbol, instructions)]));
      symbols = scoped?.addTo(own) ?? own;
      return symbols;
    },
    visibleSymbols: scoped?.visible,
    macros: builder.macros,
    includes: builder.includes,
    inactiveLines: builder.inactiveLines,
    codeObject: () => (codeObject ??= describeImage(linked(), builder.machine.waveSize)),
    elf: () => writeElf(linked()),
  };
}

function numberInstructions(sections: readonly SectionBuffer[]): void {
  let count = 0;
  for (const section of sections) {
    section.firstIndex = count;
    count += section.code.length;
  }
}

function listInstructions(sections: readonly SectionBuffer[]): CodeEntry[] {
  const entries: CodeEntry[] = [];
  for (const section of sections) {
    for (let row = 0; row < section.code.length; row++) entries.push(new CodeEntry(section, row));
  }
  return entries;
}

/** Only those that may start a function. */
function labelsBySection(symbols: Iterable<ProgramSymbol>): Map<SectionBuffer | undefined, ProgramSymbol[]> {
  return groupBy(symbols, ({ section, isTemporary, type }) => (isTemporary && type === 'none' ? undefined : section));
}

function linkProgram(builder: ProgramBuilder, pending: readonly PendingRelocation[]): LinkedImage {
  addLineTable(builder);
  const sections = [...builder.sections.values()].filter((section) => section.name !== '.note.GNU-stack');
  if (endOfImage(sections) > MAX_IMAGE_BYTES)
    throw new UserError('alignment makes the program pass the limit of 2 GiB');
  const used = new Set(pending.map((relocation) => relocation.symbol));
  const symbols = new Map<ProgramSymbol, ModuleSymbol>();
  for (const symbol of new Set([...builder.symbols.values(), ...used])) {
    const converted = used.has(symbol) || (symbol.isDefined && isListed(symbol)) ? moduleSymbol(symbol) : undefined;
    if (converted !== undefined) symbols.set(symbol, converted);
  }
  const { targetId, abi, version } = builder;
  return link({
    identity: { targetId, abi, version },
    sections,
    symbols: [...symbols].filter(([symbol]) => isListed(symbol)).map(([, converted]) => converted),
    relocations: pending.flatMap((relocation) => {
      const symbol = symbols.get(relocation.symbol);
      return symbol === undefined ? [] : { ...relocation, symbol };
    }),
    notes: builder.metadata.map((block) => metadataNote(block.document, version)),
  });
}

/** Compilers give the functions of one file `.L` names too, and a debugger needs those. */
function isListed(symbol: ProgramSymbol): boolean {
  return !symbol.isTemporary || symbol.type === 'function';
}
