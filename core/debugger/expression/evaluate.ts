import type { Register } from '../../isa/register-names';
import { ELEMENT_TYPE_NAMES } from '../../launch/data/element-type-names';
import type { ElementTypeName } from '../../launch/data/element-types';
import { UserError } from '../../support/errors';
import { didYouMean } from '../../support/suggest';
import { applyBinary, applyUnary, asPointer, FUNCTIONS, isTrue, toInteger, toNumber, truthValue } from './operators';
import { C_TYPES, type Expression, type TypeName } from './syntax';
import {
  bytesOfNumber,
  elementOf,
  extentOf,
  isRegister,
  type Location,
  load,
  type MemorySpace,
  numberFromBytes,
  numberOf,
  offsetBy,
  type PointerValue,
  type Storage,
  sizeOf,
  type Value,
} from './value';

/** What an expression can see: one lane of one wave, at one place in the program. */
export interface Scope extends Storage {
  lookup(name: string): Value | undefined;
  /** For suggestions. */
  names(): readonly string[];
  /** Registers `first` to `last` of the file that `prefix` names, or undefined if it names none. */
  registers(prefix: string, first: number, last: number): Value | undefined;
  valueIn(registers: Register): Value;
  locate(space: MemorySpace, address: bigint): Location;
  inLane(lane: number): Scope;
  /** Present where the program's own types are known. */
  readonly sourceNames?: SourceTypes;
}

/** Each gives undefined if no type has the name. */
export interface SourceTypes {
  findType(type: TypeName): { readonly size: number } | undefined;
  cast(type: TypeName, value: Value): Value | undefined;
}

type Node<Kind extends Expression['kind']> = Extract<Expression, { kind: Kind }>;

export function evaluate(expression: Expression, scope: Scope): Value {
  switch (expression.kind) {
    case 'constant':
      return expression.value;
    case 'name':
      return scope.lookup(expression.name) ?? failOnName(expression.name, scope);
    case 'member':
      return evaluateMember(expression, scope);
    case 'index':
      return evaluateIndex(expression, scope);
    case 'inLane':
      return evaluate(expression.operand, scope.inLane(evaluateCount(expression.lane, scope)));
    case 'inSpace':
      return load(scope, 'u32', scope.locate(expression.space, toInteger(evaluate(expression.address, scope))), 'word');
    case 'call':
      return evaluateCall(expression, scope);
    case 'cast':
      return evaluateCast(expression, scope);
    case 'sizeof':
      return numberOf('u64', sizeOfValue(evaluate(expression.operand, scope)));
    case 'sizeofType':
      return numberOf('u64', sizeOfType(expression.type, scope));
    case 'unary':
      return evaluateUnary(expression, scope);
    case 'binary':
      return evaluateBinary(expression, scope);
    case 'choice':
      return evaluate(isTrue(evaluate(expression.test, scope)) ? expression.ifTrue : expression.ifFalse, scope);
  }
}

function failOnName(name: string, scope: Scope): never {
  throw new UserError(`unknown name '${name}'${didYouMean(name, scope.names())}`);
}

function evaluateCount(expression: Expression, scope: Scope): number {
  return Number(toInteger(evaluate(expression, scope)));
}

function evaluateMember({ object, name, path }: Node<'member'>, scope: Scope): Value {
  const symbol = path === undefined ? undefined : scope.lookup(path);
  if (symbol) return symbol;
  const value = evaluate(object, scope);
  if (value.kind === 'typed') {
    const member = value.member(name);
    if (member) return member;
    const names = value.memberNames();
    if (names.length > 0) throw new UserError(`no member '${name}'; there are ${names.join(', ')}`);
  }
  if (value.kind === 'record') {
    const field = value.fields.get(name);
    if (field) return field;
    throw new UserError(`no member '${name}'; there are ${[...value.fields.keys()].join(', ')}`);
  }
  const extent = extentOf(value);
  if ((name === 'l' || name === 'h') && extent?.bytes === 4) {
    return load(scope, 'u16', offsetBy(extent.location, name === 'h' ? 2 : 0), 'register');
  }
  const type = ELEMENT_TYPE_NAMES.find((candidate) => candidate === name);
  if (type) return reinterpret(value, type, scope);
  throw new UserError(`no member '${name}'; bits can be read as ${ELEMENT_TYPE_NAMES.join(', ')}`);
}

/** Several registers become an array; a single number gives its low bits. */
function reinterpret(value: Value, type: ElementTypeName, scope: Scope): Value {
  if (value.kind === 'pointer') return { ...value, type };
  const extent = extentOf(value);
  const size = extent?.bytes ?? sizeOf(toNumber(value).type);
  const isOpenEnded = value.kind === 'number' && value.role === 'word';
  if (size < sizeOf(type) && !isOpenEnded) {
    throw new UserError(`${type} takes ${sizeOf(type) * 8} bits, but the value has ${size * 8}`);
  }
  if (!extent) return numberFromBytes(type, bytesOfNumber(toNumber(value)));
  const isTuple = isRegister(extent.location) && size > Math.max(4, sizeOf(type));
  if (isTuple || (value.kind === 'array' && !isRegister(extent.location))) {
    return { kind: 'array', type, length: Math.floor(size / sizeOf(type)), location: extent.location };
  }
  return load(scope, type, extent.location);
}

function evaluateIndex({ object, first, last }: Node<'index'>, scope: Scope): Value {
  const start = evaluateCount(first, scope);
  const end = last ? evaluateCount(last, scope) : start;
  if (end < start) throw new UserError(`the range ${start}:${end} runs backwards`);
  // A buffer named `a` hides the register file; a symbol, which can't be indexed, does not.
  if (object.kind === 'name' && !isIndexable(scope.lookup(object.name))) {
    const registers = scope.registers(object.name, start, end);
    if (registers) return registers;
  }
  const value = evaluateContainer(object, scope);
  if (value.kind === 'typed') return value.element(start, last && end);
  // As in SP3, indexing a name for registers counts registers from there on.
  const named = object.kind === 'name' && value.kind === 'number' && value.role === 'register' && value.location;
  if (named && isRegister(named) && start >= 0) {
    const kind = named.space === 'vector' ? 'vector' : 'scalar';
    return scope.valueIn({ kind, index: Number(named.address) / 4 + start, count: end - start + 1 });
  }
  if (value.kind === 'array') {
    const element = elementOf(scope, value, start);
    if (!last) return element;
    elementOf(scope, value, end);
    return { ...value, length: end - start + 1, location: offsetBy(value.location, start * sizeOf(value.type)) };
  }
  if (value.kind === 'number' && value.role === 'laneMask' && !last) {
    if (start < 0 || start >= sizeOf(value.type) * 8) throw new UserError(`there is no lane ${start}`);
    return numberOf('u32', (toInteger(value) >> BigInt(start)) & 1n);
  }
  const { type, target } = pointerFrom(value, scope);
  const location = offsetBy(target, start * sizeOf(type));
  const role = value.kind === 'pointer' ? undefined : 'word';
  return last ? { kind: 'array', type, length: end - start + 1, location, role } : load(scope, type, location, role);
}

function isIndexable(value: Value | undefined): boolean {
  return value !== undefined && (value.kind === 'typed' || extentOf(value) !== undefined);
}

/** Where only memory makes sense, a buffer is not hidden by a symbol of the same name. */
function evaluateContainer(expression: Expression, scope: Scope): Value {
  const value = evaluate(expression, scope);
  if (expression.kind !== 'name' || value.kind !== 'number' || value.location) return value;
  const hidden = scope.lookup(`$${expression.name}`);
  return hidden?.kind === 'array' ? hidden : value;
}

/** A plain number is a flat address, and `local#16` stands for its own address. */
function pointerFrom(value: Value, scope: Scope): PointerValue {
  const isPlace = value.kind === 'number' && value.role === 'word' && value.type === 'u32';
  if (isPlace && value.location) return { kind: 'pointer', type: 'u32', target: value.location };
  return asPointer(value) ?? { kind: 'pointer', type: 'u32', target: scope.locate('generic', toInteger(value)) };
}

function evaluateCall({ name, operands }: Node<'call'>, scope: Scope): Value {
  const apply = FUNCTIONS.get(name);
  if (!apply) throw new UserError(`unknown function '${name}'; there are ${[...FUNCTIONS.keys()].join(', ')}`);
  if (operands.length !== apply.length) {
    throw new UserError(`${name} takes ${apply.length === 1 ? 'one value' : 'two values'}`);
  }
  return apply(...operands.map((operand) => toNumber(evaluate(operand, scope))));
}

function evaluateCast({ type: written, operand }: Node<'cast'>, scope: Scope): Value {
  const value = evaluate(operand, scope);
  const type = written.pointers <= 1 ? C_TYPES.get(written.name) : undefined;
  // Only these types can point to a place that is written with its space, as in `(short*)local#16`.
  const isPlace = value.kind !== 'typed' && written.pointers === 1;
  const inSource = type && isPlace ? undefined : scope.sourceNames?.cast(written, value);
  if (inSource) return inSource;
  if (!type) throw new UserError(`unknown type '${written.name}'`);
  return written.pointers === 1 ? { ...pointerFrom(value, scope), type } : numberOf(type, toNumber(value).value);
}

function sizeOfValue(value: Value): number {
  return value.kind === 'typed' ? value.size : (extentOf(value)?.bytes ?? sizeOf(toNumber(value).type));
}

/** A name alone may be that of a value too. */
function sizeOfType(type: TypeName, scope: Scope): number {
  const value = type.pointers === 0 && scope.lookup(type.name);
  if (value) return sizeOfValue(value);
  const builtIn = type.pointers > 0 ? 'u64' : C_TYPES.get(type.name);
  return builtIn ? sizeOf(builtIn) : (scope.sourceNames?.findType(type)?.size ?? failOnName(type.name, scope));
}

function evaluateUnary({ operator, operand }: Node<'unary'>, scope: Scope): Value {
  const value = operator === '*' || operator === '&' ? evaluateContainer(operand, scope) : evaluate(operand, scope);
  if (value.kind === 'typed' && operator === '&') return value.address();
  if (operator === '*') {
    if (value.kind === 'typed') return value.element(0);
    const { type, target } = pointerFrom(value, scope);
    return load(scope, type, target, value.kind === 'number' ? 'word' : undefined);
  }
  if (operator !== '&') return applyUnary(operator, value);
  if ((value.kind === 'number' || value.kind === 'array') && value.location && !isRegister(value.location)) {
    return { kind: 'pointer', type: value.type, target: value.location };
  }
  throw new UserError('only what is in memory has an address');
}

function evaluateBinary({ operator, left, right }: Node<'binary'>, scope: Scope): Value {
  const first = evaluate(left, scope);
  if (operator === '&&') return truthValue(isTrue(first) && isTrue(evaluate(right, scope)));
  if (operator === '||') return truthValue(isTrue(first) || isTrue(evaluate(right, scope)));
  return applyBinary(operator, first, evaluate(right, scope));
}
