import { type Instruction, type Operand } from '../../isa/instruction';
import { printInstruction, printOperand } from '../../isa/print';
import { accessesOf, type RegisterAccess } from '../../isa/semantics/accesses';
import { pseudoCodeOf } from '../../isa/semantics/pseudo-code';
import { summaryOf } from '../../isa/summaries/summary';
import type { Machine } from '../../isa/target';
import { countOf, hexDigits } from '../../support/wording';
import { nameOfRegisters } from '../registers/names';
import type { SourceModel } from '../source/source-model';
import { bitDiagram } from './bit-diagram';
import { code, type Explanation, heading, joined, type Passage, paragraph, type Text } from './explanation';

const LONGEST_PSEUDO_CODE = 24;
const LONGEST_EXPANSION = 40;

const TYPE_NAMES: Partial<Record<Operand['type'], string>> = { laneMask: 'lane mask', immediate: '' };

/** `notes` are about this use of the instruction, and follow its summary. */
export function explainInstruction(instruction: Instruction, machine: Machine, notes: Explanation = []): Explanation {
  const halves = instruction.dual === undefined ? [instruction] : [instruction, instruction.dual];
  const format = [instruction.format, instruction.extension?.toUpperCase()].filter(Boolean).join(' + ');
  const name = halves.map(({ mnemonic }) => mnemonic).join(' :: ');
  return [
    heading(name, format, code(wordsOf(instruction)), machine.target.name),
    ...halves.map(({ mnemonic }) => paragraph(summaryOf(mnemonic) ?? '')),
    ...notes,
    ...pseudoCode(instruction, machine),
    ...halves.flatMap((half) => describeOperands({ ...half, dual: undefined }, machine)),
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
  return words.map((word) => hexDigits(word, 8)).join(' ');
}

function pseudoCode(instruction: Instruction, machine: Machine): Passage[] {
  const lines = pseudoCodeOf(instruction, machine)?.split('\n').filter(Boolean) ?? [];
  if (lines.length > LONGEST_PSEUDO_CODE) lines.splice(LONGEST_PSEUDO_CODE, Infinity, '…');
  return lines.length === 0 ? [] : [{ kind: 'listing', language: 'c', lines }];
}

/** In a sentence, since an editor shows only about a dozen lines of a hover. */
function describeOperands(instruction: Instruction, machine: Machine): Passage[] {
  const { reads, writes } = accessesOf(instruction, machine);
  const named = (isIncluded: (operand: Operand) => boolean): Text[] =>
    instruction.operands.filter(isIncluded).flatMap((operand) => describeOperand(operand, machine));
  const isAmong = (accesses: readonly RegisterAccess[], operand: Operand): boolean =>
    accesses.some(({ role }) => role === operand.role);
  const listOf = (accesses: readonly RegisterAccess[]): Text[] => {
    const implicit = accesses.flatMap(
      (access) => (access.role === undefined && nameOfRegisters(access, machine)) || [],
    );
    return [...named((operand) => isAmong(accesses, operand)), ...implicit.map((name) => [code(name)])];
  };
  // An operand such as `v0.h` already says which part.
  const isPartial = ({ partial, role }: RegisterAccess): boolean =>
    partial &&
    !instruction.operands.some(({ role: own, value }) => own === role && value.kind === 'vector' && value.half);
  const sentences = [
    sentence('Writes', listOf(writes.filter((write) => !isPartial(write)))),
    sentence('Writes part of', listOf(writes.filter(isPartial))),
    sentence('Reads', listOf(reads)),
    sentence(
      'Takes',
      named((operand) => !isAmong(reads, operand) && !isAmong(writes, operand)),
    ),
  ].filter((text) => text.length > 0);
  return sentences.length === 0 ? [] : [paragraph(...joined(sentences, ' '))];
}

function sentence(verb: string, items: readonly Text[]): Text {
  return items.length === 0 ? [] : [`${verb} `, ...joined(items, ', '), '.'];
}

function describeOperand(operand: Operand, machine: Machine): Text[] {
  const text = printOperand(operand, machine);
  const facts = [operand.role, describeType(operand)].filter(Boolean);
  return text === '' ? [] : [[code(text), ` (${facts.join(', ')})`]];
}

function describeType({ type, value }: Operand): string {
  if (type === 'words') return 'count' in value ? `b${value.count * 32}` : '';
  const name = TYPE_NAMES[type] ?? type.replace('pk_', '2 × ');
  if (value.kind === 'literal') return `${name} literal`.trim();
  return value.kind === 'inlineInteger' || value.kind === 'inlineFloat' ? `inline ${name}` : name;
}
