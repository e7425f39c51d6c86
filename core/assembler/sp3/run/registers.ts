/** Registers as values: indexing and joining them. */
import { type Register, type RegisterFile, registerExists, registerRange } from '../../../isa/register-names';
import { FIRST_AGPR, Scalar } from '../../../isa/registers';
import type { Span } from '../../../isa/statement';
import type { Target } from '../../../isa/target';
import { SourceFault } from '../../builder/reporter';
import type { Pass } from './pass';
import { printValue, type Value } from './values';

/** More than any instruction takes, and few enough that lists of lists stay small. */
const LONGEST_LIST = 256;

export function isRegister(value: Value | undefined): value is Register {
  return typeof value === 'object' && (value.kind === 'scalar' || value.kind === 'vector');
}

/** `find` gives the reason why a target has no such register; another target may then fit the file better. */
export function requireOnTarget<Found extends object>(
  pass: Pass,
  span: Span,
  find: (target: Target) => Found | string,
): Found {
  const found = find(pass.target);
  if (typeof found !== 'string') return found;
  pass.misfits.set(pass.line, (target) => typeof find(target) !== 'string');
  throw new SourceFault('syntax/register-range', found, span);
}

/** `r[k]` is the register `k` places after `r`, however many registers `r` itself has. */
export function registersAfter(base: Register, first: number, count: number, target: Target): Register | string {
  const [file, start] = fileOf(base, target) ?? [];
  if (file !== undefined && start !== undefined) return registerRange(file, base.index - start + first, count, target);
  const register = { ...base, index: base.index + first, count };
  const isInPair = register.index >> 1 === base.index >> 1 && (base.index !== Scalar.m0 || first === 0);
  if (isInPair && registerExists(register, target)) return register;
  return `${printValue(base, target)} has no register number ${first < 0 ? first : first + count - 1}`;
}

/** Consecutive registers become one tuple. Others stay a list, which an image instruction can take. */
export function listOf(items: readonly Value[], span: Span, target: Target): Value {
  const flat = items.flatMap((item) => (typeof item === 'object' && item.kind === 'list' ? item.items : item));
  if (flat.length > LONGEST_LIST)
    throw new SourceFault('syntax/range', `a list has at most ${LONGEST_LIST} entries`, span);
  const [first] = flat;
  const list = { kind: 'list', items: flat } as const;
  if (!isRegister(first)) return list;
  let count = 0;
  for (const item of flat) {
    if (!isRegister(item) || item.kind !== first.kind || item.index !== first.index + count) return list;
    count += item.count;
  }
  const tuple = { ...first, count };
  return registerExists(tuple, target) ? tuple : list;
}

/** The numbered file that holds a register, and where that file starts. */
function fileOf({ kind, index }: Register, target: Target): [RegisterFile, number] | undefined {
  if (kind === 'vector') return index < FIRST_AGPR ? ['v', 0] : ['acc', FIRST_AGPR];
  if (index < target.limits.sgprs) return ['s', 0];
  return index >= Scalar.ttmp0 && index < Scalar.m0 ? ['ttmp', Scalar.ttmp0] : undefined;
}
