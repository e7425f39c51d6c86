/** What an SP3 expression can be. */
import type { NamedRegister, RegisterFile } from '../../../isa/register-names';
import { printRegister } from '../../../isa/register-names';
import type { Span } from '../../../isa/statement';
import type { Target } from '../../../isa/target';
import { SourceFault } from '../../builder/fault';
import type { ProgramSymbol } from '../../builder/symbol';

/** A `bigint` is a signed 64-bit integer, and a `number` a float. */
export type Value = bigint | number | string | Compound;

export type Compound =
  | NamedRegister
  | Modified
  | Labels
  | { readonly kind: 'off' }
  /** `v` itself, before it is indexed. */
  | { readonly kind: 'file'; readonly file: RegisterFile }
  | { readonly kind: 'list'; readonly items: readonly Value[] }
  | { readonly kind: 'label'; readonly symbol: ProgramSymbol };

/** `-v1`, `abs(v1)`, `sext(v1)` or `lit(1)`. */
export interface Modified {
  readonly kind: 'modified';
  readonly value: Value;
  readonly neg?: boolean;
  readonly abs?: boolean;
  readonly sext?: boolean;
  readonly forceLiteral?: boolean;
}

export interface Labels {
  readonly kind: 'labels';
  readonly name: string;
  readonly length: number;
  /** Made on first use. */
  readonly symbols: Map<number, ProgramSymbol>;
}

const COMPOUND_NAMES: Record<Compound['kind'], string> = {
  scalar: 'a register',
  vector: 'a register',
  special: 'a register',
  modified: 'an operand with a modifier',
  labels: 'an array of labels',
  off: 'off',
  file: 'a register file without an index',
  list: 'a list',
  label: 'a label',
};

export function modify(value: Value, change: Omit<Modified, 'kind' | 'value'>): Modified {
  return isKind(value, 'modified') ? { ...value, ...change } : { kind: 'modified', value, ...change };
}

export function isKind<Kind extends Compound['kind']>(
  value: Value | symbol | undefined,
  kind: Kind,
): value is Extract<Compound, { kind: Kind }> {
  return typeof value === 'object' && value.kind === kind;
}

export function isNumber(value: Value): value is bigint | number {
  return typeof value === 'bigint' || typeof value === 'number';
}

export function requireInteger(value: Value, what: string, span: Span): bigint {
  if (typeof value === 'bigint') return value;
  throw wrongType(`${what} must be an integer`, value, span);
}

export function wrongType(rule: string, value: Value, span: Span): SourceFault {
  return new SourceFault('syntax/type', `${rule}, not ${describeType(value)}`, span);
}

/** As `print` shows it. */
export function printValue(value: Value, target: Target): string {
  if (typeof value !== 'object') return String(value);
  switch (value.kind) {
    case 'scalar':
    case 'vector':
      return printRegister(value, target);
    case 'special':
    case 'labels':
      return value.name;
    case 'label':
      return value.symbol.name;
    case 'file':
      return value.file;
    case 'off':
      return 'off';
    case 'list':
      return `[${value.items.map((item) => printValue(item, target)).join(', ')}]`;
    case 'modified': {
      const inner = printValue(value.value, target);
      return (value.neg ? '-' : '') + (value.abs ? `abs(${inner})` : inner);
    }
  }
}

function describeType(value: Value): string {
  if (typeof value === 'object') return COMPOUND_NAMES[value.kind];
  return typeof value === 'bigint' ? 'an integer' : typeof value === 'number' ? 'a float' : 'a string';
}
