/** Turns an instruction's expressions into a statement for the encoder. */
import { modifierSpelled } from '../../../isa/modifiers/names';
import { opcodesNamed } from '../../../isa/opcodes';
import type {
  ModifierArgument,
  Span,
  Statement,
  WrittenModifier,
  WrittenOperand,
  WrittenValue,
} from '../../../isa/statement';
import { isNamedNotation } from '../../../isa/symbolic/immediates';
import { SourceFault } from '../../builder/fault';
import type { ProgramSymbol } from '../../builder/symbol';
import { NAMED_VALUES } from '../../named-values';
import { builtinValue, toArgument } from '../run/builtins';
import { evaluate, isFreeWord } from '../run/evaluate';
import type { Pass } from '../run/pass';
import { isKind, type Value, wrongType } from '../run/values';
import type { Expression, InstructionSyntax, Modifier } from '../syntax/tree';

/** A label goes into `labels`, and its operand refers to its position there. */
export function statementOf(pass: Pass, syntax: InstructionSyntax, labels: ProgramSymbol[]): Statement<number> {
  const mnemonic = syntax.mnemonic.name.toLowerCase();
  const specs = opcodesNamed(pass.target, mnemonic)[0]?.operands;
  const operands: WrittenOperand<number>[] = [];
  const modifiers: WrittenModifier[] = [];
  // An unknown instruction is the fault to report, whatever its operands are.
  if (specs === undefined) return { mnemonic, mnemonicSpan: syntax.mnemonic, operands, modifiers };

  for (const expression of syntax.operands) {
    const { start, end } = expression;
    const notation = specs[operands.length]?.notation;
    if (notation !== undefined && isNamedNotation(notation) && isFreeWord(pass, expression)) {
      operands.push({ value: { kind: 'name', name: expression.name }, start, end });
    } else if (notation !== 'branch' && isBareModifier(pass, expression, operands.length < specs.length)) {
      modifiers.push({ name: expression.name, start, end });
    } else {
      const value = evaluate(pass, expression);
      if (isKind(value, 'label') && notation !== 'branch')
        throw new SourceFault('syntax/type', 'a label can only be the target of a branch', expression);
      operands.push(
        isKind(value, 'label') ? referenceTo(value.symbol, labels, expression) : operandOf(value, expression),
      );
    }
  }
  for (const modifier of syntax.modifiers) modifiers.push(modifierOf(pass, modifier));
  const dual = syntax.dual && statementOf(pass, syntax.dual, labels);
  return { mnemonic, mnemonicSpan: syntax.mnemonic, operands, modifiers, dual };
}

/** Where an operand is due, `scc` and `a16` are registers. */
function isBareModifier(pass: Pass, word: Expression, isOperandDue: boolean): word is Expression & { kind: 'name' } {
  if (word.kind !== 'name' || modifierSpelled(word.name) === undefined || !isFreeWord(pass, word)) return false;
  return !isOperandDue || builtinValue(pass, word) === undefined;
}

function referenceTo(symbol: ProgramSymbol, labels: ProgramSymbol[], { start, end }: Span): WrittenOperand<number> {
  return { value: { kind: 'reference', reference: labels.push(symbol) - 1 }, start, end };
}

function operandOf(value: Value, span: Span): WrittenOperand<number> {
  const { start, end } = span;
  if (!isKind(value, 'modified')) return { value: writtenValueOf(value, false, span), start, end };
  const { neg, abs, sext, forceLiteral = false } = value;
  return { value: writtenValueOf(value.value, forceLiteral, span), neg, abs, sext, start, end };
}

function writtenValueOf(value: Value, forceLiteral: boolean, span: Span): WrittenValue<number> {
  if (typeof value === 'bigint') return { kind: 'integer', value, forceLiteral };
  if (typeof value === 'number') return { kind: 'float', value, forceLiteral };
  if (isKind(value, 'scalar') || isKind(value, 'vector') || isKind(value, 'special') || isKind(value, 'off'))
    return value;
  if (!isKind(value, 'list')) throw wrongType('an operand must be a register or a number', value, span);
  const registers = value.items.filter((item) => isKind(item, 'vector'));
  if (registers.length === value.items.length) return { kind: 'vectorList', registers };
  throw new SourceFault('syntax/operand', 'a list must hold consecutive registers of one kind', span);
}

function modifierOf(pass: Pass, modifier: Modifier): WrittenModifier {
  const { name, value, start, end } = modifier;
  if (value === undefined) {
    if (
      modifierSpelled(name) === undefined &&
      (pass.scope.find(name) ?? builtinValue(pass, { ...modifier, kind: 'name' }))
    )
      throw new SourceFault('syntax/parse', `operands need commas between them, and ${name} is no modifier`, modifier);
    return { name, start, end };
  }
  const entries = value.kind === 'list' ? value.items.flatMap((item) => argumentsOf(pass, name, item)) : undefined;
  return { name, value: entries ?? argumentsOf(pass, name, value), start, end };
}

function argumentsOf(pass: Pass, name: string, expression: Expression): ModifierArgument | ModifierArgument[] {
  if ((NAMED_VALUES.has(name) || name === 'format') && isFreeWord(pass, expression)) return expression.name;
  const value = evaluate(pass, expression);
  return isKind(value, 'list')
    ? value.items.map((item) => toArgument(item, name, expression))
    : toArgument(value, name, expression);
}
