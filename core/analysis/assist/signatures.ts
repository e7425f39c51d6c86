/** The operands of the instruction, or the parameters of the macro, that is being written. */
import { describeAccepted } from '../../isa/encoder/operand-wording';
import type { Opcode, OperandSpec } from '../../isa/opcode';
import { opcodesNamed } from '../../isa/opcodes';
import { summaryOf } from '../../isa/summaries/summary';
import type { Machine } from '../../isa/target';
import type { Cursor } from '../source/source-model';
import { argumentsAfter, headAt, type Token, tokenize } from '../source/tokens';
import { modifierWords } from './operand-words';

export interface Signature {
  readonly name: string;
  readonly parameters: readonly { readonly label: string; readonly description?: string }[];
  readonly description: string | undefined;
}

export interface Signatures {
  /** One for each encoding. */
  readonly signatures: readonly Signature[];
  /** The one that the line was last assembled to. */
  readonly current: number;
  readonly parameter: number;
}

export function signaturesAt(cursor: Cursor): Signatures | undefined {
  const { model, file, line, column } = cursor;
  const before = (file.code[line] ?? '').slice(0, column);
  const tokens = tokenize(before, file.dialect);
  const head = headAt(tokens, column);
  const isInComment = before.slice(tokens.at(-1)?.end).trim() !== '';
  if (isInComment) return undefined;
  const call = file.dialect === 'sp3' ? openCall(cursor, tokens) : undefined;
  if (call !== undefined) return call;
  if (head === undefined || head.end >= column) return undefined;

  const groups = argumentsAfter(tokens, head);
  const macro = file.dialect === 'gas' ? macroSignature(cursor, head) : undefined;
  if (macro !== undefined) return { signatures: [macro], current: 0, parameter: macroArgumentAt(groups, column) };

  const { machine, instructions } = model.assembly;
  const opcodes = opcodesNamed(machine.target, head.text.toLowerCase());
  if (opcodes.every(({ operands }) => operands.length === 0)) return undefined;
  const last = instructions[model.instructionsAt(file.path, line)[0] ?? -1]?.instruction;
  const current = opcodes.findIndex(({ format, extension }) => format === last?.format && extension === last.extension);
  const signatures = opcodes.map((opcode) => signatureOf(opcode, machine));
  return { signatures, current: Math.max(0, current), parameter: groups.length - 1 };
}

function macroSignature({ model, file, line }: Cursor, { text }: Token): Signature | undefined {
  const macro = model.macroNamed(text, { file: file.path, line });
  return macro && { name: text, parameters: macro.parameters.map((label) => ({ label })), description: undefined };
}

/** The innermost SP3 call whose parenthesis is still open. */
function openCall(cursor: Cursor, tokens: readonly Token[]): Signatures | undefined {
  const open: Token[] = [];
  for (const [position, token] of tokens.entries()) {
    if (token.text === '(') open.push(tokens[position - 1] ?? token);
    if (token.text === ')') open.pop();
  }
  for (const callee of open.reverse()) {
    const signature = macroSignature(cursor, callee);
    const parameter = argumentsAfter(tokens, callee, callee.depth + 1).length - 1;
    if (signature !== undefined) return { signatures: [signature], current: 0, parameter };
  }
  return undefined;
}

/** Blanks separate a macro's arguments too, except around an operator. */
function macroArgumentAt(groups: readonly Token[][], column: number): number {
  const isOperator = (token: Token): boolean => token.kind === 'punctuation' && !/^[()[\]]$/.test(token.text);
  let position = groups.length - 1;
  for (const tokens of groups) {
    tokens.forEach((token, place) => {
      const next = tokens[place + 1];
      const isLastOfAll = next === undefined && tokens === groups.at(-1);
      const endsArgument =
        next === undefined ? isLastOfAll && column > token.end : next.start > token.end && !isOperator(next);
      if (endsArgument && token.depth === 0 && !isOperator(token) && !/^[([]$/.test(token.text)) position++;
    });
  }
  return position;
}

function signatureOf(opcode: Opcode, machine: Machine): Signature {
  const modifiers = modifierWords(opcode);
  const summary = summaryOf(opcode.mnemonic) ?? '';
  return {
    name: opcode.mnemonic + opcode.suffix,
    parameters: opcode.operands.map((spec) => parameterOf(spec, machine)),
    description: modifiers.length === 0 ? summary : `${summary}\nModifiers: ${modifiers.join(' ')}`,
  };
}

function parameterOf(spec: OperandSpec, { waveSize }: Machine): Signature['parameters'][number] {
  if (spec.place === 'vcc') return { label: waveSize === 32 ? 'vcc_lo' : 'vcc' };
  if (spec.type === 'immediate') return { label: spec.notation === 'branch' ? 'label' : spec.role };
  const type = spec.type === 'laneMask' ? 'mask' : spec.type;
  const count = spec.counts[waveSize];
  const label = type === 'words' ? spec.role : `${spec.role}:${type}`;
  // The width of memory operands depends on modifiers.
  const width = count > 1 && type !== 'words' ? `, ${count} registers wide` : '';
  return { label, description: `Takes ${describeAccepted(spec)}${width}.` };
}
