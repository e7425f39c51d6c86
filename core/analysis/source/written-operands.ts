/** Which piece of a line stands for which operand of the instruction that it gave. */
import type { Instruction, Operand } from '../../isa/instruction';
import { type RegisterRange, registersOf } from '../registers/register-set';
import { argumentsAfter, type Token } from './tokens';

export interface WrittenRegister {
  readonly start: number;
  readonly end: number;
  readonly operand: Operand;
  readonly registers: RegisterRange;
}

const SOURCE_MODIFIERS = new Set(['abs', 'neg', 'sext']);

/**
 * Matches operands to the text by their position, which works however a register is spelled:
 * `v3`, `v[base + 1]`, or an SP3 variable.
 */
export function writtenRegisters(tokens: readonly Token[], instruction: Instruction): WrittenRegister[] {
  const heads = tokens.filter(({ kind }) => kind === 'head');
  return [instruction, instruction.dual].flatMap((half, position) => {
    const head = heads[position];
    if (half === undefined || head === undefined || head.text.startsWith('.')) return [];
    const groups = argumentsAfter(tokens, head);
    return spelledOperands(half, groups.length).flatMap((operand, place) => locate(operand, groups[place] ?? []));
  });
}

/** An export's target has no comma after it, and VCC may be left out. */
function spelledOperands({ operands }: Instruction, written: number): readonly Operand[] {
  if (written >= operands.length) return operands;
  const required = operands.filter(({ role, type }) => role !== 'exportTarget' && type !== 'laneMask');
  return written === required.length ? required : [];
}

function locate(operand: Operand, tokens: readonly Token[]): WrittenRegister[] {
  const terms = termsOf(tokens);
  const all = registersOf(operand);
  const [first, last] = [terms[0], terms.at(-1)];
  // One tuple may be written as a list: [v0, v1].
  if (all.length === 1 && tokens[0]?.text === '[' && first && last) terms[0] = { start: first.start, end: last.end };
  return all.flatMap((registers, position) => {
    const term = terms[position];
    return term === undefined ? [] : [{ ...term, operand, registers }];
  });
}

/** The names in one operand, each with the brackets that follow it. */
function termsOf(tokens: readonly Token[]): { start: number; end: number }[] {
  const terms = [];
  const isList = tokens[0]?.text === '[';
  let coveredUntil = 0;
  for (const [position, token] of tokens.entries()) {
    const isName = token.kind === 'name' || token.kind === 'parameter';
    if (!isName || token.start < coveredUntil || SOURCE_MODIFIERS.has(token.text) || (isList && token.depth === 0)) {
      continue;
    }
    const isIndexed = tokens[position + 1]?.text === '[';
    const closes = (other: Token): boolean =>
      other.start > token.start && other.text === ']' && other.depth === token.depth;
    coveredUntil = (isIndexed ? tokens.find(closes) : undefined)?.end ?? token.end;
    terms.push({ start: token.start, end: coveredUntil });
  }
  return terms;
}
