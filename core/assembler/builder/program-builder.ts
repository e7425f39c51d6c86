/** Collects what a front end produces: sections, instructions, labels, fixups and kernels. It knows no syntax. */
import type { Instruction } from '../../isa/instruction';
import type { Machine, TargetId } from '../../isa/target';
import { integerBytes, writeInteger } from '../../object/bytes';
import type { Abi } from '../../object/code-object';
import { DESCRIPTOR_SUFFIX } from '../../object/describe';
import { DESCRIPTOR_SIZE } from '../../object/descriptor-fields';
import { SectionType } from '../../object/elf/format';
import { isExecutable } from '../../object/layout';
import type { MetadataValue } from '../../object/metadata';
import type { HighLevelPlace, Include, LineSpan, MacroDefinition, StatedValue } from '../assembly';
import type { AssemblyCache } from '../cache';
import { Limit } from '../limits';
import { CodeTable, Column } from './code-table';
import { LimitFault, redefinition, SourceFault } from './fault';
import type { PendingFixup } from './fixups';
import type { Place } from './place';
import { Reporter } from './reporter';
import { CODE_FLAGS, SectionBuffer } from './section';
import { ProgramSymbol, type Value } from './symbol';

export interface PendingKernel {
  /** A `header` is version 2's `amd_kernel_code_t`, whose bytes the front end writes itself. */
  readonly form: 'descriptor' | 'header';
  /** The kernel's label. */
  readonly symbol: ProgramSymbol;
  readonly section: SectionBuffer;
  readonly offset: number;
  readonly place: Place;
  readonly fields: ReadonlyMap<string, PendingField>;
}

export interface PendingField {
  readonly value: Value;
  readonly place: Place;
}

export interface MetadataBlock {
  readonly document: MetadataValue;
  /** The numbers stated for each kernel, by its descriptor's symbol. */
  readonly fields: ReadonlyMap<string, ReadonlyMap<string, StatedValue>>;
}

interface DataWord {
  readonly offset: number;
  readonly place: Place;
  readonly origin: HighLevelPlace | undefined;
  readonly sequence: number;
}

const DEFAULT_CODE_OBJECT_VERSION = 6;
const S_NOP = 0xbf80_0000n;
const LONGEST_INSTRUCTION_BYTES = 20;

/**
 * Methods throw a `SourceFault` for what the source gets wrong, and a `LimitFault` past a limit.
 */
export class ProgramBuilder {
  readonly reporter = new Reporter();
  readonly sections = new Map<string, SectionBuffer>();
  readonly symbols = new Map<string, ProgramSymbol>();
  readonly fixups: PendingFixup[] = [];
  readonly kernels: PendingKernel[] = [];
  /** Work for when every label has its address. */
  readonly finalSteps: (() => void)[] = [];

  // These go into the assembly as they are.
  readonly macros: MacroDefinition[] = [];
  readonly includes: Include[] = [];
  readonly inactiveLines: LineSpan[] = [];
  readonly metadata: MetadataBlock[] = [];
  /** The high-level sources, by the numbers that `origin` uses. */
  readonly sourceFiles = new Map<number, string>();
  compilationFolder = '';
  abi: Abi = 'hsa';
  version = DEFAULT_CODE_OBJECT_VERSION;
  /** An error stopped the reading, so whatever is still unknown draws no diagnostic. */
  isCutShort = false;
  /** Given to the instructions that follow. */
  origin: HighLevelPlace | undefined = undefined;

  private current: SectionBuffer;
  private instructionCount = 0;
  private outputBytes = 0;
  /** Data words in code that are not decoded yet, since an instruction may take several. */
  private dataWords: DataWord[] = [];

  constructor(
    readonly machine: Machine,
    public targetId: TargetId,
    readonly cache: AssemblyCache,
  ) {
    this.current = this.sectionNamed('.text', SectionType.progbits, CODE_FLAGS);
    this.current.alignment = 4;
  }

  get section(): SectionBuffer {
    return this.current;
  }

  set section(section: SectionBuffer) {
    this.decodeDataWords();
    this.current = section;
  }

  /** Makes the section if it is new. `group` tells apart sections of one name. */
  sectionNamed(name: string, type: number, flags: number, group = ''): SectionBuffer {
    const key = `${name} ${group}`;
    let section = this.sections.get(key);
    if (section === undefined) {
      if (this.sections.size >= Limit.sections) throw new LimitFault('the number of sections', Limit.sections);
      const code = new CodeTable(this.cache.codeLengths.get(key) ?? 0);
      section = new SectionBuffer(name, type, flags, code, (words) => this.cache.decode(this.machine, words));
      this.sections.set(key, section);
    }
    return section;
  }

  /** The current definition of a name, or the symbol that its first definition will fill in. */
  symbolNamed(name: string): ProgramSymbol {
    let symbol = this.symbols.get(name);
    if (symbol === undefined) {
      if (this.symbols.size >= Limit.symbols) throw new LimitFault('the number of symbols', Limit.symbols);
      symbol = new ProgramSymbol(name, name.startsWith('.L'));
      this.symbols.set(name, symbol);
    }
    return symbol;
  }

  /** Puts a label here. It need not come from `symbolNamed`: `new ProgramSymbol(name, true)` is a private one. */
  defineLabel(symbol: ProgramSymbol, place: Place | undefined): void {
    if (symbol.isDefined) throw redefinition(symbol);
    this.decodeDataWords();
    symbol.section = this.current;
    symbol.offset = this.current.size;
    symbol.entryIndex = this.current.code.length;
    symbol.place = place;
  }

  setVariable(name: string, value: Value, place: Place | undefined): ProgramSymbol {
    let symbol = this.symbolNamed(name);
    if (symbol.section !== undefined) throw redefinition(symbol);
    if (symbol.value !== undefined) {
      const replaced = symbol;
      symbol = new ProgramSymbol(name, replaced.isTemporary);
      symbol.binding = replaced.binding;
      symbol.place = replaced.place;
      // A value that no instruction saw is of no use to `valueAt`.
      symbol.previous = replaced.sequence === this.instructionCount ? replaced.previous : replaced;
      this.symbols.set(name, symbol);
    }
    symbol.value = value;
    symbol.sequence = this.instructionCount;
    symbol.place ??= place;
    return symbol;
  }

  /** Returns its row in the section's code table. */
  addInstruction(instruction: Instruction, place: Place): number {
    if (this.current.code.length === 0) this.checkFirstInstruction(place);
    if (this.dataWords.length > 0) this.decodeDataWords();
    const { words } = instruction;
    const section = this.current;
    const offset = section.grow(words.length * 4);
    for (let index = 0; index < words.length; index++) section.setWord(offset + index * 4, words[index] ?? 0);
    return section.code.add(instruction, offset, words.length * 4, place, this.origin, this.nextSequence());
  }

  /** Keeps the place of a line that couldn't be assembled, so that analyses know that anything may happen there. */
  addBadLine(place: Place): void {
    if (!isExecutable(this.current) || this.current.holdsOnlyZeros) return;
    this.decodeDataWords();
    this.current.code.add(undefined, this.current.size, 0, place, this.origin, this.nextSequence());
  }

  /** For the instruction just added. A branch takes a label, or else a distance in words. */
  addFixup(row: number, fixup: { kind: 'branch' | 'literal'; wordIndex: number }, value: Value, place: Place): void {
    const offset = this.current.code.cell(row, Column.offset) + fixup.wordIndex * 4;
    this.fixups.push({ kind: fixup.kind, section: this.current, offset, size: 4, value, place, row });
  }

  /** Whole words of known value in a code section count as instructions. */
  addInteger(value: Value, size: number, place: Place): void {
    const section = this.current;
    if (section.holdsOnlyZeros && value !== 0n) throw onlyZeros(section);
    const offset = this.reserve(size);
    if (typeof value !== 'bigint') {
      this.fixups.push({ kind: 'data', section, offset, size, value, place, row: undefined });
    } else if (size === 4 && value !== 0n) {
      section.setWord(offset, Number(BigInt.asUintN(32, value)));
    } else if (value !== 0n) {
      writeInteger(section.bytes, offset, size, value);
    }
    if (!isExecutable(section) || size % 4 !== 0 || offset % 4 !== 0 || section.holdsOnlyZeros) return;
    for (let word = offset; word < offset + size; word += 4) {
      this.dataWords.push({ offset: word, place, origin: this.origin, sequence: this.nextSequence() });
    }
  }

  /** Adds `count` copies of `pattern` as plain data. */
  addBytes(pattern: Uint8Array, count = 1): void {
    const section = this.current;
    const isZero = pattern.every((byte) => byte === 0);
    if (section.holdsOnlyZeros && !isZero) throw onlyZeros(section);
    this.decodeDataWords();
    const offset = this.reserve(pattern.length * count);
    if (!isZero && count > 0) Buffer.from(section.bytes.buffer, offset, pattern.length * count).fill(pattern);
  }

  /** Without a pattern, code is padded with `s_nop` and data with zeros. More than `maxPadding` is not added. */
  align(alignment: number, pattern?: Uint8Array, maxPadding = Infinity): void {
    const section = this.current;
    if (alignment > Limit.outputBytes) throw new LimitFault('the alignment', Limit.outputBytes);
    section.alignment = Math.max(section.alignment, alignment);
    const padding = (alignment - (section.size % alignment)) % alignment;
    if (padding > maxPadding) return;
    const filler = pattern ?? (isExecutable(section) ? integerBytes(S_NOP, 4) : new Uint8Array(1));
    this.addBytes(new Uint8Array(1), padding % filler.length);
    this.addBytes(filler, Math.floor(padding / filler.length));
  }

  /** Puts the descriptor `name.kd` here. `fields` has the names of the `.amdhsa_` directives without that prefix. */
  addKernel(name: string, fields: ReadonlyMap<string, PendingField>, place: Place): void {
    const section = this.current;
    if (section.holdsOnlyZeros) throw onlyZeros(section);
    const symbol = this.symbolNamed(name);
    const descriptor = this.symbolNamed(name + DESCRIPTOR_SUFFIX);
    this.defineLabel(descriptor, place);
    descriptor.type = 'object';
    descriptor.size = DESCRIPTOR_SIZE;
    this.kernels.push({ form: 'descriptor', symbol, section, offset: this.reserve(DESCRIPTOR_SIZE), place, fields });
  }

  /** Whether this is a place in code where an instruction starts, rather than the middle of one written as data. */
  get isBetweenInstructions(): boolean {
    const section = this.current;
    if (!isExecutable(section) || section.size % 4 !== 0) return false;
    const first = this.dataWords[0];
    if (first === undefined) return true;
    const size = section.size - first.offset;
    return size <= LONGEST_INSTRUCTION_BYTES && section.decodeAt(first.offset, size)?.words.length === size / 4;
  }

  /** Turns the data words written since the last instruction or label into instructions. */
  decodeDataWords(): void {
    const words = this.dataWords;
    if (words.length === 0) return;
    this.dataWords = [];
    const section = this.current;
    const end = (words.at(-1)?.offset ?? 0) + 4;
    let next = 0;
    for (const word of words) {
      if (word.offset < next) continue;
      const instruction = section.decodeAt(word.offset, Math.min(LONGEST_INSTRUCTION_BYTES, end - word.offset));
      const size = (instruction?.words.length ?? 1) * 4;
      section.code.add(instruction, word.offset, size, word.place, word.origin, word.sequence);
      next = word.offset + size;
    }
  }

  private checkFirstInstruction(place: Place): void {
    if (this.current.holdsOnlyZeros) throw onlyZeros(this.current);
    if (isExecutable(this.current)) return;
    const message = `instructions in ${this.current.name} can't run, since it is not executable; is .text missing?`;
    this.reporter.report(place, 'syntax/section', message, { severity: 'warning' });
  }

  private nextSequence(): number {
    if (this.instructionCount >= Limit.instructions)
      throw new LimitFault('the number of instructions', Limit.instructions);
    return this.instructionCount++;
  }

  private reserve(size: number): number {
    this.outputBytes += size;
    if (this.outputBytes > Limit.outputBytes) throw new LimitFault('the size of the data in bytes', Limit.outputBytes);
    return this.current.grow(size);
  }
}

function onlyZeros(section: SectionBuffer): SourceFault {
  return new SourceFault('syntax/section', `the section ${section.name} can hold only zeros`);
}
