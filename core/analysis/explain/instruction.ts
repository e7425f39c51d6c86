import { type Instruction, type Operand, sizeInBytes } from '../../isa/instruction';
import { printInstruction, printOperand } from '../../isa/print';
import { type Accesses, accessesOf, type RegisterAccess } from '../../isa/semantics/accesses';
import { pseudoCodeOf } from '../../isa/semantics/pseudo-code';
import { summaryOf } from '../../isa/summaries/summary';
import type { Machine } from '../../isa/target';
import { countOf } from '../../support/wording';
import type { SourceModel } from '../source/source-model';
import { bitDiagram } from './bit-diagram';
import { code, type Explanation, heading, hex, type Passage, paragraph, type Span } from './explanation';
import { nameOfRegisters } from './register-names';

const LONGEST_PSEUDO_CODE = 24;
const LONGEST_EXPANSION = 40;

const TYPE_NAMES: Partial<Record<Operand['type'], string>> = { laneMask: 'lane mask', immediate: '' };

/** `notes` are about this use of the instruction, and follow its summary. */
export function explainInstruction(instruction: Instruction, machine: Machine, notes: Explanation = []): Explanation {
  const halves = instruction.dual === undefined ? [instruction] : [instruction, instruction.dual];
  const format = [instruction.format, instruction.extension?.toUpperCase()].filter(Boolean).join(' + ');
  const name = halves.map(({ mnemonic }) => mnemonic).join(' :: ');
  return [
    heading(name, format, `${sizeInBytes(instruction)} bytes`, machine.target.name),
    ...halves.map(({ mnemonic }) => paragraph(summaryOf(mnemonic) ?? '')),
    ...notes,
    ...pseudoCode(instruction, machine),
    ...operandTable(halves, machine),
    { kind: 'separator' },
    paragraph('Encoding: ', code(wordsOf(instruction))),
    { kind: 'listing', language: 'text', lines: bitDiagram(instruction, machine) },
  ];
}

/** Lists the instructions that one line turns into. */
export function explainExpansion({ assembly }: SourceModel, indexes: readonly number[]): Explanation {
  const rows = indexes.slice(0, LONGEST_EXPANSION).map((index) => {
    const { instruction, reference } = assembly.instructions[index] ?? {};
    if (instruction === undefined) return { text: '', comment: 'not an instruction' };
    const text = printInstruction(instruction, assembly.machine, { branchTarget: reference });
    return { text, comment: wordsOf(instruction) };
  });
  const width = Math.max(...rows.map(({ text }) => text.length));
  const lines = rows.map(({ text, comment }) => `${text.padEnd(width)}  // ${comment}`);
  if (indexes.length > rows.length) lines.push(`// and ${indexes.length - rows.length} more`);
  const bytes = indexes.reduce((sum, index) => sum + (assembly.instructions[index]?.size ?? 0), 0);
  return [
    paragraph(`This line gives ${countOf(indexes.length, 'instruction')}, ${bytes} bytes:`),
    { kind: 'listing', language: 'amdgpu', lines },
  ];
}

function wordsOf({ words }: Instruction): string {
  return words.map((word) => hex(word, 8)).join(' ');
}

function pseudoCode(instruction: Instruction, machine: Machine): Passage[] {
  const lines = pseudoCodeOf(instruction, machine)?.split('\n').filter(Boolean) ?? [];
  if (lines.length > LONGEST_PSEUDO_CODE) lines.splice(LONGEST_PSEUDO_CODE, Infinity, '…');
  return lines.length === 0 ? [] : [{ kind: 'listing', language: 'c', lines }];
}

function operandTable(halves: readonly Instruction[], machine: Machine): Passage[] {
  const rows = halves.flatMap((half) => {
    const accesses = accessesOf({ ...half, dual: undefined }, machine);
    const explicit = half.operands.map((operand) => [
      code(printOperand(operand, machine)),
      operand.role,
      describeType(operand),
      describeAccess(accesses, ({ role }) => role === operand.role),
    ]);
    return half === halves.at(-1) ? [...explicit, ...implicitRows(halves[0] ?? half, machine)] : explicit;
  });
  return rows.length === 0 ? [] : [{ kind: 'table', header: ['Operand', 'Role', 'Type', 'Access'], rows }];
}

function implicitRows(instruction: Instruction, machine: Machine): Span[][] {
  const accesses = accessesOf(instruction, machine);
  const nameOf = (access: RegisterAccess): string | undefined =>
    access.role === undefined ? nameOfRegisters(access, machine) : undefined;
  const names = new Set([...accesses.writes, ...accesses.reads].flatMap((access) => nameOf(access) ?? []));
  return [...names].map((name) => [
    code(name),
    'implicit',
    '',
    describeAccess(accesses, (each) => nameOf(each) === name),
  ]);
}

function describeType({ type, value }: Operand): string {
  if (type === 'words') return 'count' in value ? `b${value.count * 32}` : '';
  const name = TYPE_NAMES[type] ?? type.replace('pk_', '2 × ');
  if (value.kind === 'literal') return `${name} literal`;
  return value.kind === 'inlineInteger' || value.kind === 'inlineFloat' ? `${name} inline constant` : name;
}

function describeAccess({ reads, writes }: Accesses, isOwn: (access: RegisterAccess) => boolean): string {
  const write = writes.find(isOwn);
  const written = write?.partial ? 'partly written' : 'written';
  return [reads.some(isOwn) && 'read', write && written].filter(Boolean).join(', ');
}
