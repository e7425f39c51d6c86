/** Registers: `v1`, `v1.h`, `s[4:7]`, `v[base+1]`, `acc[0:3]`, `vcc`, and lists such as `[s0, s1]`. */
import { refuse } from '../../../isa/refusal';
import { isRegisterFile, readRegisterName, registerExists, registerRange } from '../../../isa/register-names';
import type { WrittenValue } from '../../../isa/statement';
import type { Scanner } from './scanner';

type SingleRegister = Extract<WrittenValue, { kind: 'vector' | 'scalar' | 'special' }>;
type RegisterValue = SingleRegister | Extract<WrittenValue, { kind: 'vectorList' }>;

const HALF_SUFFIX = /\.[lh]$/;

export function isAtRegister(scanner: Scanner<unknown>): boolean {
  const word = scanner.peekWord();
  if (word === '') return scanner.isAt('[');
  if (isRegisterFile(word)) return scanner.isFollowedBy(word, '[');
  return readRegisterName(word.replace(HALF_SUFFIX, ''), scanner.target) !== undefined;
}

export function parseRegister(scanner: Scanner<unknown>): RegisterValue {
  return scanner.isAt('[') ? parseList(scanner) : parseSingle(scanner);
}

function parseSingle(scanner: Scanner<unknown>): SingleRegister {
  const start = scanner.position;
  const word = scanner.word('a register');
  const isRange = isRegisterFile(word) && scanner.accept('[');
  const register = isRange
    ? parseRange(scanner, word, start)
    : readRegisterName(word.replace(HALF_SUFFIX, ''), scanner.target);
  const hasSuffixAfterRange = isRange && /^\.[lh]$/.test(scanner.peekWord());
  const suffix = HALF_SUFFIX.exec(hasSuffixAfterRange ? scanner.word('a half') : word)?.[0];

  const span = scanner.spanFrom(start);
  if (register === undefined) refuse(span, 'operand', `${word} is not a register`);
  if (typeof register === 'string') refuse(span, 'register-range', register);
  if (suffix === undefined) return register;
  if (register.kind !== 'vector' || register.count > 1)
    refuse(span, 'operand', 'only a single VGPR has .l and .h halves');
  return { ...register, half: suffix === '.h' ? 'high' : 'low' };
}

function parseRange(
  scanner: Scanner<unknown>,
  file: Parameters<typeof registerRange>[0],
  start: number,
): SingleRegister | string {
  const first = scanner.integer('a register number');
  const last = scanner.accept(':') ? scanner.integer('a register number') : first;
  scanner.expect(']');
  if (last < first)
    refuse(scanner.spanFrom(start), 'register-range', `a range counts upwards: write ${file}[${last}:${first}]`);
  return registerRange(file, first, last - first + 1, scanner.target);
}

/** Whether vector registers must be consecutive depends on the operand, so that is left to the encoder. */
function parseList(scanner: Scanner<unknown>): RegisterValue {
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
function parseEntry(scanner: Scanner<unknown>): SingleRegister {
  const isBracketed = scanner.accept('[');
  const register = parseSingle(scanner);
  if (isBracketed) scanner.expect(']');
  return register;
}
