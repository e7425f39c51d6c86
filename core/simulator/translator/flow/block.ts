import type { AddressSpace, HostAction } from '../../../isa/semantics/effect';
import type { MatrixProduct } from '../../../isa/semantics/matrix/product';
import type { Exit } from '../engine';
import type { Graph } from '../graph/graph';
import { argument, type Node } from '../graph/node';
import type { Pattern } from '../memory/pattern';
import type { Window } from '../memory/windows';

/**
 * A run of instructions as one computation: its memory accesses in order, then all its register
 * writes at once, then its ending. No register changes before the last access is done.
 */
export interface Block {
  readonly graph: Graph;
  /** The conditions of the jumps inside it, which it takes for granted. */
  readonly assumptions: readonly Node[];
  readonly accesses: readonly Access[];
  readonly scalarWrites: readonly Write[];
  readonly vectorWrites: readonly Write[];
  readonly barrierSignals: number;
  readonly ending: Ending;
  /** The address of the last instruction, and of the one after it. */
  readonly lastPc: number;
  readonly nextPc: number;
  readonly instructionCount: number;
}

export interface Write {
  readonly index: Node;
  readonly value: Node;
}

/** `varying + uniform + offset`, split so that only the first part costs work for each lane. */
export interface Address {
  readonly varying: Node;
  readonly uniform: Node;
  readonly offset: number;
}

export type Access = Load | Store | Atomic;

interface AccessBase {
  /** The same in every version and translation of the code. */
  readonly key: string;
  readonly space: AddressSpace;
  readonly address: Address;
  /** The lanes that take part, or undefined for a scalar access. */
  readonly when: Node | undefined;
  readonly guess?: Guess | undefined;
}

/** What earlier runs of an access suggest about the next. */
export interface Guess {
  readonly pattern: Pattern;
  readonly window: Window;
  /** Whether it has run with some lanes off. */
  readonly isEverPartial: boolean;
}

/** One instruction's share of an access. */
export interface AccessPart {
  readonly pc: number;
  /** From the access's address. */
  readonly offset: number;
  readonly bytes: number;
  /** The words that a load or an atomic gives, or that a store takes. */
  readonly words: readonly Node[];
}

/** How far apart the parts of one load may lie. */
export const LOAD_SPAN_LIMIT = 1 << 14;

/** Loads that differ only in a constant offset are made together, with one range check. */
export interface Load extends AccessBase {
  readonly kind: 'load';
  readonly parts: AccessPart[];
}

export interface Store extends AccessBase {
  readonly kind: 'store';
  readonly parts: readonly [AccessPart];
}

export interface Atomic extends AccessBase {
  readonly kind: 'atomic';
  readonly parts: readonly [AccessPart];
  readonly operands: readonly Node[];
  readonly update: Node;
}

export type Ending =
  | { readonly kind: 'next' }
  | { readonly kind: 'jump'; readonly target: Node; readonly when: Node }
  | { readonly kind: 'exit'; readonly exit: Exit }
  /** What follows was translated for another MODE, or must be looked up again. */
  | { readonly kind: 'leave' }
  | HostAction
  | MatrixProduct
  | { readonly kind: 'fault'; readonly message: string };

/**
 * A vector write as the `values` that it gives to the lanes that meet `conditions`, and the `rest`
 * for all other lanes: undefined if those keep what they have.
 */
export function splitMaskedWrite({ index, value }: Write): {
  conditions: Node[];
  values: Node[];
  rest: Node | undefined;
} {
  const conditions: Node[] = [];
  const values: Node[] = [];
  let rest = value;
  for (; rest.op === 'select'; rest = argument(rest, 2)) {
    conditions.push(argument(rest, 0));
    values.push(argument(rest, 1));
  }
  return { conditions, values, rest: rest.op === 'vector' && argument(rest, 0) === index ? undefined : rest };
}

export function hasGuesses({ accesses }: Block): boolean {
  return accesses.some(({ guess }) => guess !== undefined);
}

/** The values that an access needs. */
export function inputsOf(access: Access): Node[] {
  const inputs = [access.address.varying, access.address.uniform];
  if (access.when) inputs.push(access.when);
  if (access.kind === 'store') inputs.push(...access.parts[0].words);
  if (access.kind === 'atomic') inputs.push(...access.operands);
  return inputs;
}

export function endingInputs(ending: Ending): Node[] {
  return ending.kind === 'jump' ? [ending.when, ending.target] : [];
}

/** The offsets from an access's address at which its bytes start and end. */
export function extentOf(parts: readonly Pick<AccessPart, 'offset' | 'bytes'>[]): { start: number; end: number } {
  return {
    start: Math.min(...parts.map((part) => part.offset)),
    end: Math.max(...parts.map((part) => part.offset + part.bytes)),
  };
}
