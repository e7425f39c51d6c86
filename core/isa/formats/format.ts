import type { Instruction } from '../instruction';
import { type Field, movedField, parseField, readField, writeField } from './field';

export type Extension = NonNullable<Instruction['extension']>;

/**
 * The bit fields of one encoding. Fields may overlap: each opcode uses those that its table row names.
 * A field called `src0.neg` belongs to the operand in `src0`. Modifiers are listed in the order of LLVM's syntax.
 */
export interface Format {
  readonly name: string;
  readonly extension: Extension | undefined;
  /** Without a trailing literal or further image addresses. */
  readonly wordCount: number;
  readonly fields: ReadonlyMap<string, Field>;
  /** The leading bits that tell formats apart. */
  readonly prefix: Field;
  /** All fields with a constant value, the prefix among them. */
  readonly constants: readonly Field[];
  readonly opcode: Field;
  /** The same format followed by a DPP or SDWA word. */
  readonly extended: ReadonlyMap<Extension, Format>;
}

/** The fields of the word that each extension adds, counted from that word's bit 0. */
export type ExtensionWords = Partial<Record<Extension, string>>;

/** An extension announces itself with one of these codes in place of the first source. */
const EXTENSION_CODES: Record<Extension, number> = { sdwa: 0xf9, dpp16: 0xfa, dpp8: 0xe9 };
const DPP8_FETCHING_INACTIVE = 0xea;
const EXTENSIONS: readonly Extension[] = ['sdwa', 'dpp16', 'dpp8'];

/** `prefix` is in binary, and `fields` in the notation of `parseField`. */
export function defineFormat(name: string, prefix: string, fields: string, extensions: ExtensionWords = {}): Format {
  const all = parseFields(`encoding=31:${32 - prefix.length}#0b${prefix} ${fields}`);
  const base = build(name, undefined, all);
  const extended = new Map<Extension, Format>();
  for (const extension of EXTENSIONS) {
    const word = extensions[extension];
    if (word !== undefined) extended.set(extension, extend(base, extension, word));
  }
  return { ...base, extended };
}

export function extensionWithCode(code: number): Extension | undefined {
  if (code === EXTENSION_CODES.dpp16) return 'dpp16';
  if (code === EXTENSION_CODES.sdwa) return 'sdwa';
  return code === EXTENSION_CODES.dpp8 || code === DPP8_FETCHING_INACTIVE ? 'dpp8' : undefined;
}

export function fieldNamed(format: Format, name: string): Field {
  const field = format.fields.get(name);
  if (field === undefined) throw new Error(`${format.name} has no field ${name}`);
  return field;
}

export function hasFormat(format: Format, words: ArrayLike<number>, start = 0): boolean {
  for (const field of format.constants) {
    if (readField(field, words, start) !== field.constant) return false;
  }
  return true;
}

/** The words of an instruction whose operands and modifiers are all zero. */
export function blankWords(format: Format, opcodeNumber: number): number[] {
  const words = Array.from({ length: format.wordCount }, () => 0);
  for (const field of format.constants) writeField(field, words, field.constant ?? 0);
  writeField(format.opcode, words, opcodeNumber);
  return words;
}

function parseFields(text: string): Field[] {
  return text.trim().split(/\s+/).map(parseField);
}

function extend(base: Format, extension: Extension, word: string): Format {
  const code = EXTENSION_CODES[extension];
  const source = fieldNamed(base, 'src0');
  const added = parseFields(word).map((field) => movedField(field, base.wordCount * 32));
  // DPP8 has no spare bit, so it says "fetch inactive lanes" with the next code.
  if (extension === 'dpp8') added.push({ ...source, name: 'fi', bias: code });
  const kept = [...base.fields.values()].filter((field) => !added.some(({ name }) => name === field.name));
  return build(base.name, extension, [...kept, { ...source, name: 'extension', constant: code }, ...added]);
}

function build(name: string, extension: Extension | undefined, list: readonly Field[]): Format {
  const fields = new Map(list.map((field) => [field.name, field]));
  const prefix = fields.get('encoding');
  if (prefix === undefined) throw new Error(`${name} has no prefix`);
  const highestBit = Math.max(...list.flatMap((field) => field.parts.map((part) => part.low)));
  return {
    name,
    extension,
    wordCount: (highestBit >> 5) + 1,
    fields,
    prefix,
    constants: list.filter((field) => field.constant !== undefined),
    opcode: fields.get('op') ?? { ...prefix, name: 'op', parts: [], width: 0, constant: undefined },
    extended: new Map(),
  };
}
