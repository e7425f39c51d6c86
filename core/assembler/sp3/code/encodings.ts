/** Remembers what each line was encoded to, so that an edit encodes only what it changed. */
import type { Statement, WrittenOperand, WrittenValue } from '../../../isa/statement';
import type { Machine } from '../../../isa/target';
import type { InstructionSyntax } from '../syntax/tree';
import { type AmdEncoding, encodeAsAmd } from './amd-encoding';

type ByLine = Map<InstructionSyntax, Map<string, AmdEncoding>>;

const MOST_KEPT = 400_000;

export class Encodings {
  private readonly byMachine = new Map<Machine, ByLine>();
  private count = 0;

  encode(syntax: InstructionSyntax, statement: Statement<number>, machine: Machine): AmdEncoding {
    const key = keyOf(statement);
    const known = this.byMachine.get(machine)?.get(syntax)?.get(key);
    if (known !== undefined) return known;

    if (++this.count % MOST_KEPT === 0) this.byMachine.clear();
    const encoding = encodeAsAmd(statement, machine);
    const byLine: ByLine = this.byMachine.get(machine) ?? new Map();
    const byValues = byLine.get(syntax) ?? new Map<string, AmdEncoding>();
    this.byMachine.set(machine, byLine.set(syntax, byValues.set(key, encoding)));
    return encoding;
  }
}

/** All that can differ between two runs of one line. */
function keyOf({ operands, modifiers, dual }: Statement<number>): string {
  let key = '';
  for (const operand of operands) key += `${signsOf(operand)}${keyOfValue(operand.value)},`;
  for (const { value } of modifiers) key += typeof value === 'number' ? `${value};` : `${JSON.stringify(value)};`;
  return dual === undefined ? key : `${key}::${keyOf(dual)}`;
}

function signsOf({ neg, abs, sext }: WrittenOperand): string {
  return (neg ? '-' : '') + (abs ? '|' : '') + (sext ? '~' : '');
}

function keyOfValue(value: WrittenValue<number>): string {
  switch (value.kind) {
    case 'vector':
      return `v${value.index}+${value.count}${value.half ?? ''}`;
    case 'scalar':
      return `s${value.index}+${value.count}`;
    case 'integer':
      return `${value.forceLiteral ? 'I' : 'i'}${value.value}`;
    case 'float':
      return `${value.forceLiteral ? 'F' : 'f'}${Object.is(value.value, -0) ? '-0' : value.value}`;
    default:
      return JSON.stringify(value);
  }
}
