/** Encodes an instruction's line, and remembers the result while the symbols that it reads keep their values. */
import { decode } from '../../isa/decode';
import type { Instruction } from '../../isa/instruction';
import type { EncodeResult } from '../../isa/statement';
import type { Machine } from '../../isa/target';
import { ALREADY_REPORTED, SourceFault } from '../builder/fault';
import { type Expression, tryConstant } from './expressions/expression';
import { FLOAT, floatValue, parseExpression, parsePrimary, type Scope } from './expressions/parser';
import type { SymbolScope } from './expressions/symbol-scope';
import { assembleInstruction } from './instruction/assemble-instruction';
import type { ExpressionReader } from './instruction/expression-reader';
import { isDigit } from './source/characters';
import { Scanner } from './source/scanner';
import type { Statement } from './source/statement';

/** An expression that isn't a number. It is parsed again wherever the line is placed, since labels differ there. */
export interface Reference {
  readonly offset: number;
  readonly primaryOnly: boolean;
}

/** Offsets count from the statement's start. */
export type Encoding = EncodeResult<Reference>;

export interface EncodingMemo {
  readonly machine: Machine;
  /** The symbols that the line reads. */
  readonly names: readonly string[];
  latest: Variant;
  /** For a line that is reached with many values, as in a `.rept`, by a hash of those. */
  others: Map<number, Variant> | undefined;
}

/** What a line gives while its symbols have these numbers. */
interface Variant {
  readonly values: readonly (bigint | undefined)[];
  readonly encoding: Encoding;
}

export interface FixedMemo {
  readonly machine: Machine;
  readonly instruction: Instruction | undefined;
}

const HEXADECIMAL_WORDS = /^0x[\da-f]{1,8}(?:\s*,\s*0x[\da-f]{1,8}){0,4}$/i;
const NOTHING: readonly never[] = [];
const MAX_ENCODINGS_PER_LINE = 50_000;
/** A large prime. */
const HASH_MULTIPLIER = 1_000_003;

export function encodeStatement(statement: Statement, machine: Machine, scope: SymbolScope): Encoding {
  const memo = statement.memo?.machine === machine ? statement.memo : undefined;
  const known = memo && recall(memo, scope);
  if (known !== undefined) return known.encoding;

  const recorder = new RecordingScope(scope);
  const encoding = encodeText(statement, machine, recorder);
  const { names = NOTHING, values = NOTHING } = recorder;
  // An error can stop the reading early, and then the remembered keys are for other symbols.
  const readsTheSame = memo?.names.length === names.length && memo.names.every((name, index) => name === names[index]);
  const latest = { values, encoding };
  statement.memo = { machine, names, latest, others: undefined };
  if (names.length === 0 && 'instruction' in encoding && encoding.fixups.length === 0) {
    statement.fixed = { machine, instruction: encoding.instruction };
  }
  if (readsTheSame) {
    const others = memo.others !== undefined && memo.others.size < MAX_ENCODINGS_PER_LINE ? memo.others : new Map();
    statement.memo.others = others
      .set(memo.latest.values.reduce(mix, 0), memo.latest)
      .set(values.reduce(mix, 0), latest);
  }
  return encoding;
}

/** The one instruction that a `.long` line spells in hexadecimal, if any. Some kernels have no other lines. */
export function decodeStatement(statement: Statement, machine: Machine): Instruction | undefined {
  if (statement.fixed?.machine !== machine) {
    const list = statement.text.slice(statement.rest);
    const words = HEXADECIMAL_WORDS.test(list) ? list.split(',').map(Number) : NOTHING;
    const instruction = words.length > 0 ? decode(machine, words, 0) : undefined;
    statement.fixed = { machine, instruction: instruction?.words.length === words.length ? instruction : undefined };
  }
  return statement.fixed.instruction;
}

export function encodeText(statement: Statement, machine: Machine, scope: Scope): Encoding {
  return assembleInstruction(statement.text.slice(statement.start), machine, expressionReader(scope));
}

export function parseReference(statement: Statement, { offset, primaryOnly }: Reference, scope: Scope): Expression {
  const scanner = new Scanner(statement.text, statement.start + offset);
  return primaryOnly ? parsePrimary(scanner, scope) : parseExpression(scanner, scope);
}

function recall(memo: EncodingMemo, scope: SymbolScope): Variant | undefined {
  const { names, latest, others } = memo;
  if (isCurrent(latest, names, scope)) return latest;
  let hash = 0;
  for (const name of names) hash = mix(hash, scope.numberFor(name));
  const variant = others?.get(hash);
  if (variant === undefined || !isCurrent(variant, names, scope)) return undefined;
  memo.latest = variant;
  return variant;
}

function mix(hash: number, value: bigint | undefined): number {
  return (Math.imul(hash, HASH_MULTIPLIER) + Number(value ?? -1n)) | 0;
}

function isCurrent({ values }: Variant, names: readonly string[], scope: SymbolScope): boolean {
  for (let index = 0; index < names.length; index++) {
    if (scope.numberFor(names[index] ?? '') !== values[index]) return false;
  }
  return true;
}

class RecordingScope implements Scope {
  names: string[] | undefined = undefined;
  values: (bigint | undefined)[] | undefined = undefined;
  readonly targetId;

  constructor(private readonly scope: SymbolScope) {
    this.targetId = scope.targetId;
  }

  lookUp(name: string): Expression {
    const value = this.scope.numberFor(name);
    (this.names ??= []).push(name);
    (this.values ??= []).push(value);
    return value ?? this.scope.lookUp(name);
  }
}

export function expressionReader(scope: Scope): ExpressionReader<Reference> {
  return (text, offset, primaryOnly) => {
    const scanner = new Scanner(text, offset);
    const float = readFloat(scanner);
    if (float !== undefined) return { value: float, end: scanner.end };
    try {
      scanner.advanceTo(offset);
      const expression = primaryOnly ? parsePrimary(scanner, scope) : parseExpression(scanner, scope);
      return { value: tryConstant(expression, 'operand') ?? { reference: { offset, primaryOnly } }, end: scanner.end };
    } catch (fault) {
      // Only faults that follow from the text and the recorded values may be remembered.
      if (!(fault instanceof SourceFault) || fault === ALREADY_REPORTED || fault.code === 'syntax/undefined-symbol')
        throw fault;
      const { start, end } = fault.span ?? { start: offset, end: text.length };
      return { error: { code: `syntax/${fault.code.slice('syntax/'.length)}`, message: fault.message, start, end } };
    }
  };
}

/** An operand is a float only if it is a lone one, with or without a minus. */
function readFloat(scanner: Scanner): number | undefined {
  const sign = scanner.accept('-') ? -1 : 1;
  const mayBeFloat = isDigit(scanner.text.charCodeAt(scanner.position)) || scanner.peek() === '.';
  const text = mayBeFloat ? scanner.match(FLOAT)?.[0] : undefined;
  return text === undefined ? undefined : sign * floatValue(text);
}
