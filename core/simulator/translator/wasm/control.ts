/** WebAssembly's control instructions. */
import { type Callee, type Code, type Label, Scope, unsigned } from './code';

const NO_RESULT = 0x40;
const END = 0x0b;

export const block = (label: Label, ...body: Code[]): Code => [0x02, NO_RESULT, new Scope(label, body), END];

export const loop = (label: Label, ...body: Code[]): Code => [0x03, NO_RESULT, new Scope(label, body), END];

export function when(condition: Code, ...body: Code[]): Code {
  return [condition, 0x04, NO_RESULT, new Scope(undefined, body), END];
}

export function either(condition: Code, whenTrue: Code, whenFalse: Code): Code {
  return when(condition, whenTrue, 0x05, whenFalse);
}

export const branch = (label: Label): Code => [0x0c, label];

export const branchIf = (condition: Code, label: Label): Code => [condition, 0x0d, label];

/** An index past the end takes the last label. */
export function branchTable(index: Code, labels: readonly Label[]): Code {
  return [index, 0x0e, unsigned(labels.length - 1), labels];
}

export const call = (callee: Callee, ...args: Code[]): Code => [args, 0x10, callee];

/** Calls an element of the module's table, which has the same signature as `like`. */
export const callIndirect = (like: Callee, element: Code, ...args: Code[]): Code => [args, element, 0x11, like, 0];

export const returns = (...values: Code[]): Code => [values, 0x0f];

export const select = (condition: Code, whenTrue: Code, whenFalse: Code): Code => [
  whenTrue,
  whenFalse,
  condition,
  0x1b,
];

export const UNREACHABLE: Code = 0x00;
