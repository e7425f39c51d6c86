/**
 * LLVM notes that a variable is in a register, and then reorders the instructions of each block. The note stays behind
 * the instruction that came before it, so it may land before the register is set, or after it has been reused.
 * Such a note is believed only where moving it can't have changed its meaning.
 */
import { Scalar } from '../../isa/registers';
import type { Accesses, RegisterAccess } from '../../isa/semantics/accesses';
import { Attribute, Tag } from '../../object/dwarf/constants';
import { type LocationRange, locationsOf, rangesOf } from '../../object/dwarf/lists';
import { decodeExpression } from '../../object/dwarf/operations';
import { UNBOUNDED } from '../../object/dwarf/pieces';
import type { Entry } from '../../object/dwarf/units';
import { memoize, memoizeWeakly } from '../../support/memoize';
import { FRAME_POINTER, STACK_POINTER } from '../execution/tracks';
import type { Code } from '../program/code';
import { registerOf } from './lane-storage';
import type { Compiled } from './segments';

type Register = Pick<RegisterAccess, 'file' | 'index'>;

const knownIn = memoizeWeakly((compiled: Compiled) => memoize((variable: Entry) => findTrusted(variable, compiled)));

/** For a variable of an optimised function. */
export function trustedLocationsOf(variable: Entry, compiled: Compiled): readonly LocationRange[] {
  return knownIn(compiled)(variable);
}

function findTrusted(variable: Entry, compiled: Compiled): LocationRange[] {
  const { code, imageStart } = compiled;
  // A wrong note is carried on into the blocks that follow, and through copies.
  const doubted: Register[] = [];
  const isNoteSound = (register: Register, start: number): boolean => {
    const index = code.indexAt(imageStart + start);
    // Of two instructions that are paired, the first leaves its notes in front of the pair.
    if (code.lines[index]?.instruction?.dual && includes(accessesOf(code, index).writes, register)) return false;
    if (startsBlock(compiled, imageStart + start)) return !doubted.some((other) => isSame(other, register));
    const { reads, writes } = accessesOf(code, index - 1);
    if (doubted.some((other) => includes(reads, other))) return false;
    return includes(reads, register) || includes(writes, register) || !isWrittenAround(compiled, index, register);
  };
  // A location for a whole scope was noted at some point before the scope's first instruction.
  const isSoundThroughout = (register: Register): boolean => {
    const [first] = variable.parent?.tag === Tag.subprogram || !variable.parent ? [] : rangesOf(variable.parent);
    const index = first && code.indexAt(imageStart + first.start);
    return (
      index === undefined ||
      includes(accessesOf(code, index).reads, register) ||
      !isWrittenAround(compiled, index, register)
    );
  };
  return locationsOf(variable, Attribute.location).filter((range) => {
    if (combinesRegisters(range, variable)) return false;
    const unsound = registersIn(range, variable).filter((register) =>
      range.end === UNBOUNDED ? !isSoundThroughout(register) : !isNoteSound(register, range.start),
    );
    doubted.push(...unsound);
    return unsound.length === 0;
  });
}

/** When LLVM works a variable out from several registers, it may drop a constant that belongs to one of them. */
function combinesRegisters(range: LocationRange, variable: Entry): boolean {
  const isInPieces = decodeExpression(range.expression, variable.unit).some(({ name }) => name === 'piece');
  return !isInPieces && registersIn(range, variable).length > 1;
}

function registersIn({ expression }: LocationRange, { unit }: Entry): Register[] {
  return decodeExpression(expression, unit).flatMap(({ name, operands }) => {
    const register = name === 'register' || name === 'registerOffset' ? registerOf(Number(operands[0])) : undefined;
    const isStack = register?.space === 'scalar' && [STACK_POINTER, FRAME_POINTER].includes(register.index);
    return register && !isStack ? { file: register.space, index: register.index } : [];
  });
}

/** Among the instructions that could have changed places with the one at `index`, or with the one before it. */
function isWrittenAround(compiled: Compiled, index: number, register: Register): boolean {
  const { code } = compiled;
  const isWrittenFrom = (first: number, direction: 1 | -1): boolean => {
    for (let at = first; ; at += direction) {
      const boundary = code.lines[direction === 1 ? at : at + 1];
      if (!boundary || startsBlock(compiled, boundary.pc)) return false;
      const { writes, flow } = accessesOf(code, at);
      if (flow !== 'next' || includes(writes, { file: 'scalar', index: Scalar.execLo })) return false;
      if (includes(writes, register)) return true;
    }
  };
  return isWrittenFrom(index, 1) || isWrittenFrom(index - 1, -1);
}

function startsBlock({ code, info, imageStart }: Compiled, pc: number): boolean {
  return code.blockStartAt(pc) === pc || info.scopesAt(pc - imageStart)[0]?.start === pc - imageStart;
}

function accessesOf(code: Code, index: number): Partial<Accesses> {
  return code.accessesAt(code.lines[index]?.pc ?? -1) ?? {};
}

function includes(accesses: readonly RegisterAccess[] | undefined, { file, index }: Register): boolean {
  return (accesses ?? []).some(
    (access) => access.file === file && access.index <= index && index < access.index + access.count,
  );
}

function isSame(left: Register, right: Register): boolean {
  return left.file === right.file && left.index === right.index;
}
