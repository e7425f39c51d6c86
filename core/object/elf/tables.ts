/** The bytes of the tables that a shared object carries beside its program. */
import { alignUp } from '../bytes';
import { addressOfSymbol, type ModuleSymbol, type Note } from '../module';
import { NOTE_HEADER, SYMBOL, SYMBOL_BINDINGS, SYMBOL_TYPES, SYMBOL_VISIBILITIES } from './format';

export class StringTable {
  private readonly offsets = new Map<string, number>([['', 0]]);
  private size = 1;

  add(text: string): number {
    const known = this.offsets.get(text);
    if (known !== undefined) return known;
    const offset = this.size;
    this.offsets.set(text, offset);
    this.size += Buffer.byteLength(text) + 1;
    return offset;
  }

  bytes(): Uint8Array {
    return Buffer.from(`${[...this.offsets.keys()].join('\0')}\0`);
  }
}

/** The table starts with ELF's null symbol, so `symbols[0]` is number 1. */
export function symbolTable(
  symbols: readonly ModuleSymbol[],
  names: StringTable,
  sectionNumber: (section: ModuleSymbol['section']) => number,
): Uint8Array {
  const records = symbols.map((symbol) => ({
    name: names.add(symbol.name),
    info: (SYMBOL_BINDINGS[symbol.binding] << 4) | SYMBOL_TYPES[symbol.type],
    visibility: SYMBOL_VISIBILITIES[symbol.visibility],
    section: sectionNumber(symbol.section),
    value: addressOfSymbol(symbol),
    size: symbol.size,
  }));
  return SYMBOL.write([{}, ...records]);
}

/** The System V hash table, with as many buckets as symbols. */
export function hashTable(symbols: readonly ModuleSymbol[]): Uint8Array {
  const count = symbols.length + 1;
  const table = new Uint32Array(2 + 2 * count).fill(count, 0, 2);
  const buckets = table.subarray(2, 2 + count);
  const chains = table.subarray(2 + count);
  symbols.forEach((symbol, index) => {
    const bucket = hashOf(symbol.name) % count;
    chains[index + 1] = buckets[bucket] ?? 0;
    buckets[bucket] = index + 1;
  });
  return new Uint8Array(table.buffer);
}

export function noteTable(notes: readonly Note[]): Uint8Array {
  const padded = (bytes: Uint8Array): Uint8Array => Buffer.concat([bytes], alignUp(bytes.length, 4));
  return Buffer.concat(
    notes.flatMap(({ owner, type, bytes }) => {
      const name = Buffer.from(`${owner}\0`);
      return [
        NOTE_HEADER.write([{ nameSize: name.length, dataSize: bytes.length, type }]),
        padded(name),
        padded(bytes),
      ];
    }),
  );
}

function hashOf(name: string): number {
  let hash = 0;
  for (const byte of Buffer.from(name)) {
    hash = (hash << 4) + byte;
    hash = (hash ^ ((hash & 0xf000_0000) >>> 24)) & 0x0fff_ffff;
  }
  return hash;
}
