/** Directives that choose the section. */
import { SectionFlag, SectionType } from '../../../object/elf/format';
import { SourceFault } from '../../builder/fault';
import { CODE_FLAGS, type SectionBuffer } from '../../builder/section';
import type { Directive, Directives, Pass } from '../pass';
import type { Scanner } from '../source/scanner';

interface SectionKind {
  readonly type: number;
  readonly flags: number;
}

const { alloc, write, execute } = SectionFlag;

/** What a section is if its name is one of these, or starts with one of these and a dot. */
const KINDS_BY_NAME = new Map<string, SectionKind>([
  ['.text', { type: SectionType.progbits, flags: CODE_FLAGS }],
  ['.hsatext', { type: SectionType.progbits, flags: CODE_FLAGS }],
  ['.rodata', { type: SectionType.progbits, flags: alloc }],
  ['.data', { type: SectionType.progbits, flags: alloc | write }],
  ['.bss', { type: SectionType.nobits, flags: alloc | write }],
  ['.init_array', { type: SectionType.init_array, flags: alloc | write }],
  ['.fini_array', { type: SectionType.fini_array, flags: alloc | write }],
]);

const TYPES = new Map<string, number>([
  ['progbits', SectionType.progbits],
  ['nobits', SectionType.nobits],
  ['note', SectionType.note],
  ['init_array', SectionType.init_array],
  ['fini_array', SectionType.fini_array],
  ['preinit_array', SectionType.preinit_array],
]);

/** The other letters guide a linker in merging and dropping sections, which one file has no use for. */
const FLAG_LETTERS: Readonly<Partial<Record<string, number>>> = { a: alloc, w: write, x: execute };
const FLAG_WORDS: Readonly<Partial<Record<string, number>>> = { alloc, write, execinstr: execute };

const named =
  (name: string): Directive =>
  (pass, scanner) => {
    refuseSubsection(pass, scanner);
    const { type, flags } = kindOf(name);
    enter(pass, pass.builder.sectionNamed(name, type, flags));
  };

export const SECTION_DIRECTIVES: Directives = {
  '.text': named('.text'),
  '.hsatext': named('.text'),
  '.rodata': named('.rodata'),
  '.data': named('.data'),
  '.bss': named('.bss'),
  '.section': (pass, scanner) => enter(pass, readSection(pass, scanner)),
  '.pushsection': pushSection,
  '.popsection': popSection,
  '.previous': returnToPrevious,
  '.subsection': refuseSubsection,
};

function enter(pass: Pass, section: SectionBuffer): void {
  pass.previousSection = pass.builder.section;
  pass.builder.section = section;
}

function pushSection(pass: Pass, scanner: Scanner): void {
  const section = readSection(pass, scanner);
  pass.sectionStack.push({ current: pass.builder.section, previous: pass.previousSection });
  enter(pass, section);
}

function popSection(pass: Pass): void {
  const saved = pass.sectionStack.pop();
  if (saved === undefined) throw new SourceFault('syntax/unmatched', 'this .popsection has no .pushsection');
  pass.builder.section = saved.current;
  pass.previousSection = saved.previous;
}

function returnToPrevious(pass: Pass): void {
  if (pass.previousSection === undefined)
    throw new SourceFault('syntax/unmatched', 'no section comes before this .previous');
  enter(pass, pass.previousSection);
}

function refuseSubsection(pass: Pass, scanner: Scanner): void {
  if (!scanner.atEnd && pass.constant(scanner) !== 0n) {
    throw new SourceFault('syntax/unsupported', 'numbered subsections are not supported: use a section of its own');
  }
}

function readSection(pass: Pass, scanner: Scanner): SectionBuffer {
  const name = scanner.peek() === '"' ? scanner.rawString() : scanner.match(/[^\s,]+/y)?.[0];
  if (name === undefined) throw scanner.expected("the section's name");
  const usual = kindOf(name);
  const flags = usual.flags | (scanner.accept(',') ? readFlags(scanner) : 0);
  const type = scanner.accept(',') ? readType(scanner) : usual.type;
  // An entry size may follow, and then what tells apart sections of one name: a group, or `unique` and a number.
  const group = scanner
    .rest()
    .replace(/^,\s*\d+/, '')
    .replace(/\s/g, '');
  const section = pass.builder.sectionNamed(name, type, flags, group);

  // Debug information refers to the start of a section by its name.
  if (section.size === 0 && name.startsWith('.debug')) {
    const symbol = pass.builder.symbolNamed(name);
    if (!symbol.isDefined) Object.assign(symbol, { section, type: 'section' });
  }
  return section;
}

function kindOf(name: string): SectionKind {
  const kind = KINDS_BY_NAME.get(/^\.[^.]*/.exec(name)?.[0] ?? name);
  return kind ?? { type: SectionType.progbits, flags: 0 };
}

function readFlags(scanner: Scanner): number {
  const words = scanner.match(/#\w+(?:\s*,\s*#\w+)*/y)?.[0].match(/\w+/g);
  if (words) return words.reduce((flags, word) => flags | (FLAG_WORDS[word] ?? 0), 0);
  const start = scanner.position;
  const letters = scanner.rawString();
  if (/^\d/.test(letters)) return Number(letters) & (alloc | write | execute);
  const unknown = /[^awxeoMSTGR?]/.exec(letters)?.[0];
  if (unknown !== undefined)
    throw new SourceFault('syntax/section', `'${unknown}' is not a section flag`, scanner.spanFrom(start));
  return letters.split('').reduce((flags, letter) => flags | (FLAG_LETTERS[letter] ?? 0), 0);
}

function readType(scanner: Scanner): number {
  const start = scanner.position;
  const name = scanner.peek() === '"' ? scanner.rawString() : scanner.match(/[@%](\w+)/y)?.[1];
  if (name === undefined) throw scanner.expected('a section type such as @progbits');
  const type = TYPES.get(name) ?? (/^(?:llvm_|unwind|\d)/.test(name) ? SectionType.progbits : undefined);
  if (type === undefined)
    throw new SourceFault('syntax/section', `${name} is not a section type`, scanner.spanFrom(start));
  return type;
}
