/** Variables, and the blocks that they live in. They remember their past, for the editor and the debugger. */
import { partitionPoint } from '../../../support/partition-point';
import type { Line } from '../../preprocessor/lines';
import type { Block, Name, Routine } from '../syntax/tree';
import type { Value } from './values';

/** `unset` after `var x`; `spoilt` after an error, whose consequences draw no diagnostic. */
export type Content = Value | typeof UNSET | typeof SPOILT;

export const UNSET = Symbol('unset');
export const SPOILT = Symbol('spoilt');

export interface Declaration {
  readonly line: Line;
  readonly name: Name;
}

export interface FoundFunction {
  readonly routine: Routine;
  /** Where it is defined. */
  readonly scope: Scope;
}

export class Variable {
  /** What it held when earlier instructions were made, oldest first. */
  private past: { readonly content: Content; readonly since: number }[] | undefined = undefined;

  /** `since` counts the instructions that were made before it got its content. */
  constructor(
    public content: Content,
    private since: number,
    readonly declaration: Declaration | undefined,
  ) {}

  set(content: Content, instructionCount: number): void {
    if (instructionCount > this.since) {
      this.past ??= [];
      this.past.push({ content: this.content, since: this.since });
    }
    this.content = content;
    this.since = instructionCount;
  }

  /** Nothing if that instruction was made before the variable was declared. */
  contentAt(index: number): Content | undefined {
    if (index >= this.since) return this.content;
    const { past = [] } = this;
    return past[partitionPoint(past.length, (position) => (past[position]?.since ?? 0) <= index) - 1]?.content;
  }
}

export class Scope {
  /** Most blocks declare nothing. */
  variables: Map<string, Variable> | undefined = undefined;

  constructor(
    readonly parent: Scope | undefined,
    readonly block?: Block,
    /** In a function's own scope, that of the call. */
    readonly caller?: Scope,
  ) {}

  add(name: string, variable: Variable): void {
    this.variables ??= new Map();
    this.variables.set(name, variable);
  }

  find(name: string): Variable | undefined {
    return this.variables?.get(name) ?? this.parent?.find(name);
  }

  findFunction(name: string): FoundFunction | undefined {
    const routine = this.block?.functions.get(name);
    return routine === undefined ? this.parent?.findFunction(name) : { routine, scope: this };
  }

  /** Itself and those around it, from the inside out. */
  chain(): Scope[] {
    return [this, ...(this.parent?.chain() ?? [])];
  }
}
