/** Registers: `v1`, `v1.h`, `s[4:7]`, `v[base+1]`, `acc[0:3]`, `vcc`, and lists such as `[s0, s1]`. */
import { refuse } from '../../../isa/refusal';
import {
  isRegisterFile,
  type NamedRegister,
  type RegisterFile,
  readRegisterName,
  registerExists,
  registerRange,
} from '../../../isa/register-names';
import type { WrittenValue } from '../../../isa/statement';
import type { OperandScanner } from './operand-scanner';

type RegisterValue = NamedRegister | Extract<WrittenValue, { kind: 'vectorList' }>;

export function isAtRegister(scanner: OperandScanner<unknown>): boolean {
  const word = scanner.peekWord();
  if (word === '') return scanner.isAt('[');
  if (isRegisterFile(word)) return scanner.isFollowedBy(word, '[');
  return readRegisterName(withoutHalf(word), scanner.target) !== undefined;
}

export function parseRegister(scanner: OperandScanner<unknown>): RegisterValue {
  return scanner.isAt('[') ? parseList(scanner) : parseSingle(scanner);
}

function withoutHalf(word: string): string {
  return word.endsWith('.l') || word.endsWith('.h') ? word.slice(0, -2) : word;
}

function parseSingle(scanner: OperandScanner<unknown>): NamedRegister {
  const start = scanner.position;
  const word = scanner.word('a register');
  const name = withoutHalf(word);
  const isRange = isRegisterFile(word) && scanner.accept('[');
  const register = isRange ? parseRange(scanner, word, start) : readRegisterName(name, scanner.target);
  const hasHalfAfterRange = isRange && scanner.isAt('.') && withoutHalf(scanner.peekWord()) === '';
  const suffix = hasHalfAfterRange ? scanner.word('a half') : word.slice(name.length);

  if (typeof register !== 'object') {
    refuse(scanner.spanFrom(start), 'register-range', register ?? `${word} is not a register`);
  }
  if (suffix === '') return register;
  if (register.kind !== 'vector' || register.count > 1) {
    refuse(scanner.spanFrom(start), 'operand', 'only a single VGPR has .l and .h halves');
  }
  return { ...register, half: suffix === '.h' ? 'high' : 'low' };
}

function parseRange(scanner: OperandScanner<unknown>, file: RegisterFile, start: number): NamedRegister | string {
  const first = scanner.integer('a register number');
  const last = scanner.accept(':') ? scanner.integer('a register number') : first;
  scanner.expect(']');
  if (last < first) {
    refuse(scanner.spanFrom(start), 'register-range', `a range counts upwards: write ${file}[${last}:${first}]`);
  }
  return registerRange(file, first, last - first + 1, scanner.target);
}

/** Whether vector registers must be consecutive depends on the operand, so that is left to the encoder. */
function parseList(scanner: OperandScanner<unknown>): RegisterValue {
  const start = scanner.position;
  scanner.expect('[');
  const first = parseEntry(scanner);
  const entries = [first];
  while (scanner.accept(',')) entries.push(parseEntry(scanner));
  scanner.expect(']');

  if (entries.length === 1) return first;
  const vectors = entries.filter((entry) => entry.kind === 'vector');
  if (vectors.length === entries.length) return { kind: 'vectorList', registers: vectors };
  if (first.kind === 'scalar') {
    const tuple = { ...first, count: entries.length };
    const isConsecutive = entries.every(
      (entry, position) => entry.kind === 'scalar' && entry.count === 1 && entry.index === first.index + position,
    );
    if (isConsecutive && registerExists(tuple, scanner.target)) return tuple;
  }
  return refuse(scanner.spanFrom(start), 'operand', 'the registers of a list must be consecutive and of one kind');
}

/** Macros that bracket their arguments produce `[[v0], [v1]]`. */
function parseEntry(scanner: OperandScanner<unknown>): NamedRegister {
  const isBracketed = scanner.accept('[');
  const register = parseSingle(scanner);
  if (isBracketed) scanner.expect(']');
  return register;
}
