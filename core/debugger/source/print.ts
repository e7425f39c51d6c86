/** Source values as text, the way GDB's `info locals` prints them. */
import { integerOfBytes } from '../../object/bytes';
import { flatAddress } from '../../object/dwarf/locate';
import type { ArrayType, BaseType, EnumType, PointerType, RecordType } from '../../object/dwarf/types';
import { hex } from '../../support/wording';
import { formatLocation, type Style, textOrProblem } from '../expression/format';
import type { SourceValue } from './source-value';

/** GDB's defaults: how many elements are printed in all, and the longest run that is written out. */
const MOST_ELEMENTS = 200;
const LONGEST_RUN = 10;
const DEEPEST_NESTING = 20;

/** Finding the end of a run means reading it. */
const MOST_READ_ELEMENTS = 4096;

/** The bits of the fraction, and the digits that tell any two values apart, by the size in bytes. */
const FLOAT_FORMATS: Readonly<Record<number, { fraction: number; digits: number }>> = {
  2: { fraction: 10, digits: 5 },
  4: { fraction: 23, digits: 9 },
  8: { fraction: 52, digits: 17 },
};
const BFLOAT_FORMAT = { fraction: 7, digits: 4 };

const ESCAPES: Readonly<Record<number, string>> = {
  7: 'a',
  8: 'b',
  9: 't',
  10: 'n',
  11: 'v',
  12: 'f',
  13: 'r',
  92: '\\',
};

export function print(value: SourceValue, style: Style): string {
  return new Printer(style).print(value, 0);
}

class Printer {
  private printed = 0;
  private read = 0;

  constructor(private readonly style: Style) {}

  print(value: SourceValue, depth: number): string {
    const { type } = value;
    this.read++;
    if (type.kind === 'opaque') return '<incomplete type>';
    if (type.kind === 'array' || type.kind === 'record') {
      if (value.whyAbsent !== undefined) return `<${value.whyAbsent}>`;
      if (depth > DEEPEST_NESTING || this.read > MOST_READ_ELEMENTS) return '{...}';
      return type.kind === 'array' ? this.printArray(value, type, depth) : this.printRecord(value, type, depth);
    }
    const bytes = value.read();
    if (typeof bytes === 'string') return `<${bytes}>`;
    const bits = integerOfBytes(bytes);
    if (type.kind === 'pointer') return this.printPointer(value, type, bits, depth);
    if (type.kind === 'base' && type.encoding.endsWith('float')) return printFloat(value, type, bits);
    if (this.style === 'hex') return hex(bits);
    return type.kind === 'enum' ? printEnum(type, bits) : printInteger(type, bits);
  }

  private printRecord(value: SourceValue, type: RecordType, depth: number): string {
    const fields = type.members().map((member) => {
      const label = member.isBase ? `<${member.type.name}>` : member.name;
      const text = this.print(value.field(member), depth + 1);
      return label === undefined ? text : `${label} = ${text}`;
    });
    return `{${fields.length > 0 ? fields.join(', ') : '<No data fields>'}}`;
  }

  private printArray(value: SourceValue, { element }: ArrayType, depth: number): string {
    const { length } = value;
    const text = this.style !== 'hex' && element.kind === 'base' && element.isCharacter && printString(value, length);
    if (text) return text;
    const runs: { text: string; count: number }[] = [];
    let index = 0;
    for (; index < length && this.printed < MOST_ELEMENTS && this.read <= MOST_READ_ELEMENTS; index++) {
      const before = this.printed;
      const next = this.print(value.element(index), depth + 1);
      const run = runs.at(-1);
      if (run?.text === next) run.count++;
      else runs.push({ text: next, count: 1 });
      const isFolded = (runs.at(-1)?.count ?? 0) > LONGEST_RUN;
      this.printed = isFolded ? before : Math.max(this.printed, before + 1);
    }
    const parts = runs.flatMap((run) =>
      run.count > LONGEST_RUN ? `${run.text} <repeats ${run.count} times>` : Array<string>(run.count).fill(run.text),
    );
    return `{${parts.join(', ')}${index < length ? '...' : ''}}`;
  }

  private printPointer(value: SourceValue, type: PointerType, address: bigint, depth: number): string {
    const { scope } = value;
    const place = formatLocation(scope.locate('generic', flatAddress(type.addressSpace, address)));
    if (type.isReference) {
      const referent = textOrProblem(() => this.print(value.referent, depth + 1));
      return this.style === 'brief' ? referent : `@${place}: ${referent}`;
    }
    if (this.style === 'brief') return place;
    const { target } = type;
    // Unsigned bytes are seldom text on a GPU.
    const isText = target.kind === 'base' && target.isCharacter && target.encoding === 'signed';
    if (isText && value.length > 0) return `${place} ${printString(value, value.length, 'to the first zero')}`;
    const buffer = scope.describeAddress(address);
    return buffer === undefined ? place : `${place} <${buffer}>`;
  }
}

function printInteger({ encoding, size, isCharacter }: BaseType, bits: bigint): string {
  if (encoding === 'boolean' && bits <= 1n) return String(bits === 1n);
  const number = encoding === 'signed' ? BigInt.asIntN(size * 8, bits) : bits;
  return isCharacter && size === 1 ? `${number} '${escaped(Number(bits), "'")}'` : String(number);
}

/** An enumeration of single bits is printed as their union. */
function printEnum({ enumerators, size }: EnumType, bits: bigint): string {
  const match = enumerators.find(({ value }) => BigInt.asUintN(size * 8, value) === bits);
  if (match) return match.name;
  const areFlags =
    enumerators.length > 0 && enumerators.every(({ value }) => value >= 0n && (value & (value - 1n)) === 0n);
  if (!areFlags || bits === 0n)
    return String(enumerators.some(({ value }) => value < 0n) ? BigInt.asIntN(size * 8, bits) : bits);
  const flags = enumerators.filter(({ value }) => (value & bits) !== 0n);
  const rest = flags.reduce((left, { value }) => left & ~value, bits);
  return `(${[...flags.map(({ name }) => name), ...(rest === 0n ? [] : [`unknown: ${hex(rest)}`])].join(' | ')})`;
}

/** As C's `%g` does. */
function printFloat(value: SourceValue, { encoding, size }: BaseType, bits: bigint): string {
  const format = encoding === 'bfloat' ? BFLOAT_FORMAT : FLOAT_FORMATS[size];
  if (!format) return hex(bits);
  const sign = bits >> BigInt(size * 8 - 1) ? '-' : '';
  const magnitude = Math.abs(Number(value.toNumber().value));
  if (Number.isNaN(magnitude)) return `${sign}nan(${hex(BigInt.asUintN(format.fraction, bits))})`;
  if (!Number.isFinite(magnitude)) return `${sign}inf`;
  const [mantissa = '', exponentText] = magnitude.toExponential(format.digits - 1).split('e');
  const exponent = Number(exponentText);
  const trimmed = (text: string): string => text.replace(/\.0*$|(\.\d*?)0+$/, '$1');
  if (exponent >= -4 && exponent < format.digits)
    return sign + trimmed(magnitude.toFixed(format.digits - 1 - exponent));
  return `${sign}${trimmed(mantissa)}e${exponent < 0 ? '-' : '+'}${String(Math.abs(exponent)).padStart(2, '0')}`;
}

/** Of an array, the zeros at the end are left out. Undefined if some of the characters are not to be had. */
function printString(value: SourceValue, length: number, extent?: 'to the first zero'): string | undefined {
  const bytes = length === 0 ? new Uint8Array() : value.element(0, Math.min(length, MOST_ELEMENTS) - 1).read();
  if (typeof bytes === 'string') return undefined;
  const zero = extent ? bytes.indexOf(0) : -1;
  const isWhole = zero >= 0 || length === bytes.length;
  const end = zero >= 0 ? zero : isWhole ? bytes.findLastIndex((byte) => byte !== 0) + 1 : bytes.length;
  return `"${Array.from(bytes.subarray(0, end), (byte) => escaped(byte, '"')).join('')}"${isWhole ? '' : '...'}`;
}

function escaped(code: number, quote: string): string {
  const character = String.fromCharCode(code);
  const letter = character === quote ? quote : ESCAPES[code];
  if (letter) return `\\${letter}`;
  return /[ -~]/.test(character) ? character : `\\${code.toString(8).padStart(3, '0')}`;
}
