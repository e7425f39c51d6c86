/** How messages speak of operands. */
import { listOf } from '../../support/wording';
import type { OperandRole } from '../instruction';
import type { OperandClass, OperandSpec } from '../opcode';

const ROLE_NAMES: Partial<Record<OperandRole, string>> = {
  vdst: 'the destination',
  sdst: 'the scalar destination',
  simm: 'the immediate',
  data0: 'the data',
  data1: 'the second data operand',
  vaddr: 'the address',
  saddr: 'the scalar base',
  soffset: 'the scalar offset',
  resource: 'the resource descriptor',
  sampler: 'the sampler',
  attribute: 'the attribute',
  exportTarget: 'the target',
};

/** The classes worth naming when a message lists what an operand takes. */
const CLASS_NAMES: readonly (readonly [OperandClass, string])[] = [
  ['vgpr', 'a VGPR'],
  ['agpr', 'an AGPR'],
  ['sgpr', 'an SGPR'],
  ['inline', 'an inline constant'],
  ['literal', 'a literal'],
];

export function describeRole({ role }: OperandSpec): string {
  return ROLE_NAMES[role] ?? role;
}

export function describeAccepted({ accepts, place }: OperandSpec): string {
  if (place === 'literal') return 'a number';
  const names = CLASS_NAMES.filter(([name]) => accepts.has(name)).map(([, text]) => text);
  const fallbacks = accepts.has('sgpr') ? [] : (['m0', 'null'] as const).filter((name) => accepts.has(name));
  return listOf([...names, ...fallbacks], 'or');
}

/** A list such as `vdst, src0, src1`. */
export function describeSyntax(specs: readonly OperandSpec[]): string {
  return specs.map(({ place, role }) => (place === 'vcc' ? place : role)).join(', ');
}
