/** One instruction in LLVM's syntax. */
import { encode } from '../../../isa/encode';
import { takesModifier } from '../../../isa/encoder/place-modifiers';
import { refuseMnemonic } from '../../../isa/encoder/unknown-mnemonic';
import { FLAG_MODIFIERS, modifierSpelled } from '../../../isa/modifiers/names';
import type { Opcode } from '../../../isa/opcode';
import { opcodesNamed } from '../../../isa/opcodes';
import { catchRefusal, refuse } from '../../../isa/refusal';
import type { EncodeResult, Statement, WrittenModifier, WrittenOperand } from '../../../isa/statement';
import type { Machine } from '../../../isa/target';
import type { ExpressionReader } from './expression-reader';
import { OperandScanner } from './operand-scanner';
import { parseModifier } from './parse-modifier';
import { parseOperand } from './parse-operand';
import { isAtRegister } from './parse-register';

/** These may stand among the operands, before a typed buffer's scalar offset. */
const FORMAT_MODIFIERS = ['format', 'dfmt', 'nfmt'];

/** `text` has no label and no comment. Spans in the result are offsets into it. */
export function assembleInstruction<Reference>(
  text: string,
  machine: Machine,
  readExpression: ExpressionReader<Reference>,
): EncodeResult<Reference> {
  return catchRefusal(() => {
    const scanner = new OperandScanner(text, machine.target, readExpression);
    const first = parseInstruction(scanner);
    const statement = scanner.accept('::') ? { ...first, dual: parseInstruction(scanner) } : first;
    if (!scanner.isAtEnd) scanner.refuseHere('the end of the instruction');
    return encode(statement, machine, { orderedModifiers: true });
  });
}

function parseInstruction<Reference>(scanner: OperandScanner<Reference>): Statement<Reference> {
  const start = scanner.position;
  const mnemonic = scanner.word('an instruction').toLowerCase();
  const mnemonicSpan = scanner.spanFrom(start);
  const opcodes = opcodesNamed(scanner.target, mnemonic);
  const expected = opcodes[0]?.operands ?? refuseMnemonic(mnemonic, mnemonicSpan, scanner.target);

  const operands: WrittenOperand<Reference>[] = [];
  const modifiers: WrittenModifier[] = [];
  let followsComma = true;
  while (!scanner.isAtEnd && !scanner.isAt('::')) {
    if (isAtModifier(scanner, opcodes, followsComma && operands.length < expected.length)) {
      modifiers.push(parseModifier(scanner));
    } else {
      const operand = parseOperand(scanner, expected[operands.length]?.notation);
      const early = modifiers.find(({ name }) => !FORMAT_MODIFIERS.includes(name));
      if (early !== undefined) refuseAfterModifier(scanner, operand, early);
      operands.push(operand);
    }
    // LLVM doesn't insist on commas between operands, and allows them between modifiers.
    followsComma = scanner.accept(',');
  }
  return { mnemonic, mnemonicSpan, operands, modifiers };
}

/** Where an operand is due, `a16` and `scc` are registers, and `done` is a label unless the instruction has it. */
function isAtModifier(scanner: OperandScanner<unknown>, opcodes: readonly Opcode[], isOperandDue: boolean): boolean {
  const word = scanner.peekWord();
  if (word === '') return false;
  if (scanner.isFollowedBy(word, ':')) return !scanner.isFollowedBy(word, '::');
  if (modifierSpelled(word) === undefined || scanner.isFollowedBy(word, '(')) return false;
  if (!isOperandDue) return true;
  return (
    FLAG_MODIFIERS.includes(word) && !isAtRegister(scanner) && opcodes.some((opcode) => takesModifier(opcode, word))
  );
}

function refuseAfterModifier(
  scanner: OperandScanner<unknown>,
  operand: WrittenOperand,
  modifier: WrittenModifier,
): never {
  const text = scanner.text.slice(operand.start, operand.end);
  return refuse(operand, 'modifier', `${text} is not a modifier, and operands must come before ${modifier.name}`);
}
