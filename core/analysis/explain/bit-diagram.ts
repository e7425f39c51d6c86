import { encodingFields } from '../../isa/encoding-fields';
import type { Instruction } from '../../isa/instruction';
import type { Machine } from '../../isa/target';
import { hexDigits } from '../../support/wording';

interface Column {
  readonly name: string;
  bits: string;
}

const WORD_BITS = 32;
const MARGIN = ' '.repeat(8);

/** For each word, two lines: its fields from the top bit down, and under them their bits. */
export function bitDiagram(instruction: Instruction, machine: Machine): string[] {
  const names = namesOfBits(instruction, machine);
  return instruction.words.flatMap((word, position) => {
    const columns = columnsOf(word, (bit) => names[position * WORD_BITS + bit] ?? '');
    const row = (cell: (column: Column) => string): string =>
      columns.map((column) => cell(column).padEnd(Math.max(labelOf(column).length, column.bits.length))).join(' ');
    return [`${MARGIN}  ${row(labelOf)}`.trimEnd(), `${hexDigits(word, 8)}  ${row(({ bits }) => bits)}`.trimEnd()];
  });
}

function namesOfBits(instruction: Instruction, machine: Machine): string[] {
  const names: (string | undefined)[] = [];
  const fields = encodingFields(instruction, machine);
  for (const field of fields) {
    // A piece of a split field is marked, and has no value of its own.
    const isSplit = fields.some((other) => other !== field && other.name === field.name);
    for (let bit = field.low; bit < field.low + field.width; bit++)
      names[bit] = isSplit ? `${field.name}…` : field.name;
  }
  // The flags `src0.abs` to `src2.abs` lie side by side, and are shown as one field.
  const flagOf = (name = ''): string | undefined => /^src\d\.(\w+)$/.exec(name)?.[1];
  return Array.from(names, (name = '', bit) => {
    const flag = flagOf(name);
    return flag !== undefined && [names[bit - 1], names[bit + 1]].some((other) => flagOf(other) === flag) ? flag : name;
  });
}

function columnsOf(word: number, nameOfBit: (bit: number) => string): Column[] {
  const columns: Column[] = [];
  for (let bit = WORD_BITS - 1; bit >= 0; bit--) {
    const [name, digit] = [nameOfBit(bit), String((word >>> bit) & 1)];
    const last = columns.at(-1);
    if (last?.name === name) last.bits += digit;
    else columns.push({ name, bits: digit });
  }
  return columns;
}

/** A few bits need no second reading, and wide fields read best in hex. */
function labelOf({ name, bits }: Column): string {
  const value = Number.parseInt(bits, 2);
  if (name === '' || name === 'encoding' || name.endsWith('…') || bits.length <= 4) return name;
  return `${name}=${bits.length >= 16 && value > 9 ? `0x${hexDigits(value)}` : value}`;
}
