/** Links one module: applies the relocations that don't depend on where the image is loaded. */
import { writeInteger } from './bytes';
import type { LoadRelocation } from './code-object';
import { SectionFlag, SectionType } from './elf/format';
import { ADDRESS_TABLE, isLoaded, placeSections } from './layout';
import { addressOfSymbol, type LinkedImage, type ModuleSymbol, type ObjectModule, type Section } from './module';
import { applyRelocation, RelocationType, relocationRule } from './relocations';

const POINTER_SIZE = 8;

/** Changes the bytes of the module's sections. */
export function link(module: ObjectModule): LinkedImage {
  const table = buildAddressTable(module);
  const remaining: LoadRelocation[] = [];
  for (const [symbol, address] of table.entries) {
    if (symbol.section !== 'absolute') remaining.push(deferred(address, RelocationType.abs64, symbol, 0n));
    else writeInteger(table.section.bytes, address - table.section.address, POINTER_SIZE, symbol.value);
  }

  for (const { section, offset, type, symbol, addend } of module.relocations) {
    const { relative, viaTable } = relocationRule(type);
    const place = section.address + offset;
    const entry = viaTable ? table.entries.get(symbol) : undefined;
    const movesWithImage = typeof symbol.section !== 'string' && isLoaded(symbol.section);
    const dependsOnLoad = symbol.section === 'undefined' || (movesWithImage && !relative);
    if (entry === undefined && dependsOnLoad && isLoaded(section)) {
      remaining.push(deferred(place, type, symbol, addend));
    } else {
      const target = entry === undefined ? addressOfSymbol(symbol) : BigInt(entry);
      applyRelocation(section.bytes, offset, type, target + addend, BigInt(place));
    }
  }

  return {
    ...module,
    sections: table.entries.size > 0 ? [...module.sections, table.section] : module.sections,
    relocations: remaining.sort((a, b) => a.address - b.address),
  };
}

/** The global offset table, and the address of each symbol's entry in it. */
function buildAddressTable(module: ObjectModule): { section: Section; entries: Map<ModuleSymbol, number> } {
  const users = module.relocations.filter((relocation) => relocationRule(relocation.type).viaTable);
  const symbols = [...new Set(users.map((relocation) => relocation.symbol))];
  const bytes = new Uint8Array(symbols.length * POINTER_SIZE);
  const section: Section = {
    name: ADDRESS_TABLE,
    type: SectionType.progbits,
    flags: SectionFlag.alloc | SectionFlag.write,
    alignment: POINTER_SIZE,
    size: bytes.length,
    address: 0,
    bytes,
  };
  placeSections([...module.sections, section]);
  return {
    section,
    entries: new Map(symbols.map((symbol, index) => [symbol, section.address + index * POINTER_SIZE])),
  };
}

/** A relocation that is left to the loader. */
export function deferred(address: number, type: number, symbol: ModuleSymbol, addend: bigint): LoadRelocation {
  if (symbol.section === 'undefined') {
    return { address, type, undefinedSymbol: symbol.name, isAbsolute: symbol.binding === 'weak', addend };
  }
  const isAbsolute = symbol.section === 'absolute';
  return { address, type, undefinedSymbol: undefined, isAbsolute, addend: addressOfSymbol(symbol) + addend };
}
