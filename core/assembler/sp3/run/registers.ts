/** Registers as values: indexing and joining them. */
import { type Register, registerExists } from '../../../isa/register-names';
import type { Span } from '../../../isa/statement';
import type { Target } from '../../../isa/target';
import { SourceFault } from '../../builder/fault';
import type { Pass } from './pass';
import type { Value } from './values';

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
