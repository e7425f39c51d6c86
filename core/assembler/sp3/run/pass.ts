/** One run of a file for one machine: the state that statements work on. */
import type { Span } from '../../../isa/statement';
import type { Machine, Target, WaveSize } from '../../../isa/target';
import type { MacroCall } from '../../assembly';
import { LimitFault } from '../../builder/fault';
import type { Place } from '../../builder/place';
import type { ProgramBuilder } from '../../builder/program-builder';
import { ProgramSymbol } from '../../builder/symbol';
import type { AssemblyCache } from '../../cache';
import { Limit } from '../../limits';
import { type Line, locate } from '../../preprocessor/lines';
import type { Shader } from '../code/shader';
import type { Block, CallExpression, Name, Tree } from '../syntax/tree';
import { type Content, type FoundFunction, Scope, Variable } from './scope';
import type { Value } from './values';

/** One run of a shader, a function, or the top level. */
export interface Frame {
  readonly marks: ReadonlySet<string>;
  readonly call: MacroCall | undefined;
  /** How many calls it is inside. */
  readonly depth: number;
  /** The labels that it marks without declaring them. */
  labels: Map<string, ProgramSymbol> | undefined;
  /** Set by `return`. */
  result: Content | undefined;
  /** Some statement failed, which may be why there is no result. */
  hasFailed: boolean;
}

export type CallFunction = (pass: Pass, found: FoundFunction, call: CallExpression) => Content;

export const STEPS_PER_INSTRUCTION = 80;

export class Pass {
  scope = new Scope(undefined);
  frame = newFrame(new Set(), undefined, 0);
  line: Line = { file: '', line: 0, text: '', joins: [], replacements: [] };
  shader: Shader | undefined = undefined;
  /** How many calls, blocks and operators are being worked on. */
  depth = 0;

  /** For each instruction, the scope in which it was made. */
  readonly scopes: Scope[] = [];
  /** The variables of the top level and of each shader's own block. */
  readonly outerScopes: Scope[] = [];
  /** For each branch of the conditions that were reached, whether it was ever taken. */
  readonly branches = new Map<Block, boolean>();
  /** What each line has printed. */
  readonly printed = new Map<Line, { readonly place: Place; readonly texts: string[] }>();
  /** For each line that failed for what may be the target's fault, whether another target would do. */
  readonly misfits = new Map<Line, (target: Target) => boolean>();
  readonly failedLines = new Set<Line>();
  /** What the first `asic()` and `wave_size()` that ran say. */
  readonly stated: { family?: { readonly name: string; readonly place: Place }; waveSize?: WaveSize } = {};
  steps: number;

  constructor(
    readonly tree: Tree,
    /** Any other name is a builtin, wherever it stands. */
    readonly ownNames: ReadonlySet<string>,
    readonly builder: ProgramBuilder,
    readonly cache: AssemblyCache,
    readonly callFunction: CallFunction,
  ) {
    // The limit is on what loops and calls add, so each written line may run once for free.
    this.steps = -STEPS_PER_INSTRUCTION * tree.operations.length;
  }

  get machine(): Machine {
    return this.builder.machine;
  }

  get target(): Target {
    return this.builder.machine.target;
  }

  /** Of a part of the current line. */
  place(span: Span): Place {
    const { file, line, column, endColumn } = locate(this.line, span);
    return { file, line, column, endColumn, call: this.frame.call };
  }

  charge(steps: number): void {
    this.steps += steps;
    if (this.steps > Limit.sp3Steps) throw new StepLimitFault();
  }

  descend(): void {
    this.charge(1);
    if (++this.depth > Limit.sp3Depth)
      throw new LimitFault('the nesting of calls, blocks and operators', Limit.sp3Depth);
  }

  /** Declaring a name again in one block sets it. */
  declare(name: Name, content: Content): void {
    const earlier = this.scope.variables?.get(name.name);
    if (earlier !== undefined) earlier.set(content, this.scopes.length);
    else this.scope.add(name.name, new Variable(content, this.scopes.length, { line: this.line, name }));
  }

  /** The label that the current call marks under this name, if it does. */
  ownLabel(name: string): Value | undefined {
    const { frame } = this;
    if (!frame.marks.has(name)) return undefined;
    frame.labels ??= new Map();
    const symbol = frame.labels.get(name) ?? this.newLabel(name);
    frame.labels.set(name, symbol);
    return { kind: 'label', symbol };
  }

  /** The first label of each name outside functions is also a symbol of the program. */
  newLabel(name: string): ProgramSymbol {
    const symbol = new ProgramSymbol(name, true);
    const { symbols } = this.builder;
    const isTaken = symbols.has(name) || this.tree.shaders.some((shader) => shader.name.name === name);
    if (this.frame.call === undefined && !isTaken && symbols.size < Limit.symbols / 2) symbols.set(name, symbol);
    return symbol;
  }
}

/** The loop that has gone round most often takes the blame as this passes through it. */
export class StepLimitFault extends LimitFault {
  place: Place | undefined = undefined;
  rounds = 0;

  constructor() {
    super('the number of steps that this code runs while assembling', Limit.sp3Steps);
  }

  /** A statement that is no loop has no rounds. */
  blame(place: Place, rounds: number): this {
    if (this.place === undefined || rounds > this.rounds) [this.place, this.rounds] = [place, rounds];
    return this;
  }
}

export function newFrame(marks: ReadonlySet<string>, call: MacroCall | undefined, depth: number): Frame {
  return { marks, call, depth, labels: undefined, result: undefined, hasFailed: false };
}
