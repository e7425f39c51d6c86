/** Remembers what each line was encoded to, so that an edit encodes only what it changed. */
import type { Statement, WrittenOperand, WrittenValue } from '../../../isa/statement';
import type { Machine } from '../../../isa/target';
import type { ProgramSymbol } from '../../builder/symbol';
import type { Pass } from '../run/pass';
import type { InstructionSyntax } from '../syntax/tree';
import { type AmdEncoding, encodeAsAmd } from './amd-encoding';
import { statementOf } from './operands';

interface Memo {
  readonly machine: Machine;
  /** For a line that uses no name of the program's own, and so always gives the same. */
  fixed: { readonly encoding: AmdEncoding; readonly steps: number } | undefined;
  byValues: Map<string, AmdEncoding> | undefined;
  /** That of another machine. */
  readonly next: Memo | undefined;
}

const MOST_KEPT = 300_000;

export class Encodings {
  private memos = new Map<InstructionSyntax, Memo>();
  private count = 0;

  /** The labels that its fixups refer to go into `labels`. */
  encode(pass: Pass, syntax: InstructionSyntax, labels: ProgramSymbol[]): AmdEncoding {
    const { machine, steps } = pass;
    const memo = this.memoOf(syntax, machine);
    const isFixed = !syntax.names.some((name) => pass.ownNames.has(name));
    if (isFixed && memo.fixed !== undefined) {
      pass.charge(memo.fixed.steps);
      return memo.fixed.encoding;
    }

    const statement = statementOf(pass, syntax, labels);
    const key = isFixed ? '' : keyOf(statement);
    const known = memo.byValues?.get(key);
    if (known !== undefined && !isFixed) return known;
    const encoding = encodeAsAmd(statement, machine);
    if (isFixed) memo.fixed = { encoding, steps: pass.steps - steps };
    else memo.byValues = (memo.byValues ?? new Map()).set(key, encoding);
    if (++this.count % MOST_KEPT === 0) this.memos = new Map();
    return encoding;
  }

  private memoOf(syntax: InstructionSyntax, machine: Machine): Memo {
    const first = this.memos.get(syntax);
    for (let memo = first; memo !== undefined; memo = memo.next) {
      if (memo.machine === machine) return memo;
    }
    const memo = { machine, fixed: undefined, byValues: undefined, next: first };
    this.memos.set(syntax, memo);
    return memo;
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
