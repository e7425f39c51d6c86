/**
 * Divides the code into segments, one for each row of the line table, and finds those at which a line starts.
 * Functions of the library get no frames: what is inlined from them counts as part of the line that calls them.
 */
import { basename } from 'node:path';
import { Scalar } from '../../isa/registers';
import type { CodeObject } from '../../object/code-object';
import { Attribute, Tag } from '../../object/dwarf/constants';
import type { LineSpan } from '../../object/dwarf/lines';
import type { CodeScope, DebugInfo, SourceLine } from '../../object/dwarf/scopes';
import { plainName } from '../../object/plain-name';
import { partitionPoint } from '../../support/partition-point';
import type { Place } from '../model';
import type { Code } from '../program/code';
import type { SourceFiles } from './source-files';

/** Addresses are linear. */
export interface Segment {
  readonly start: number;
  readonly end: number;
  /** The instruction before which a wave has arrived at the segment. */
  readonly stop: number;
  /** From the outermost on. There are none in a function of the library. */
  readonly frames: readonly SegmentFrame[];
  /** It belongs to a line, and not to the prologue or to what the compiler added between lines. */
  readonly isShown: boolean;
  readonly isPrologue: boolean;
}

export interface SegmentFrame {
  readonly instance: Instance;
  /** In all frames but the last, the place of the call. */
  readonly place: Place;
  /** The function, and the blocks in it that hold the segment. */
  readonly scopes: readonly CodeScope[];
  readonly startsInstance: boolean;
  readonly startsLine: boolean;
}

/** The code of a function, or of one inlined call of it. */
export interface Instance {
  readonly name: string;
  readonly symbol: string | undefined;
  readonly declaration: Place;
  /** Absent if there is only a line table. */
  readonly scope: CodeScope | undefined;
}

export interface Compiled {
  readonly object: CodeObject;
  readonly info: DebugInfo;
  readonly files: SourceFiles;
  readonly code: Code;
  /** The linear address of the code object's address 0. */
  readonly imageStart: number;
}

/** A function on the way to a row, before it is known whether it is shown. */
interface Step {
  readonly scopes: CodeScope[];
  line: SourceLine;
}

/** Clang compiles an OpenCL kernel to a function with this prefix, and a kernel that only calls it. */
export const KERNEL_BODY_PREFIX = '__clang_ocl_kern_imp_';

const IDLE_INSTRUCTION = /^s_(wait|delay|nop)/;
const JOIN_INSTRUCTION = /^s_or_b(32|64)$/;

/** In address order. */
export function segmentsOf(compiled: Compiled): Segment[] {
  const { object, info } = compiled;
  const symbols = object.symbols.filter(({ type }) => type === 'function' || type === 'kernelCode');
  const wrappers = new Set(
    info
      .entriesWithTag([Tag.subprogram])
      .flatMap((entry) => entry.text(Attribute.linkageName) ?? [])
      .filter((name) => name.startsWith(KERNEL_BODY_PREFIX))
      .map((name) => name.slice(KERNEL_BODY_PREFIX.length)),
  );
  const byFunction = new Map<number, LineSpan[]>();
  for (const span of info.lines.spans) {
    const index = partitionPoint(symbols.length, (at) => (symbols[at]?.address ?? 0) <= span.address) - 1;
    const spans = byFunction.get(index) ?? [];
    byFunction.set(index, spans);
    spans.push(span);
  }
  return [...byFunction].flatMap(([index, spans]) => {
    const symbol = symbols[index]?.name;
    return new FunctionWalk(compiled, symbol, wrappers.has(symbol ?? '')).segmentsOf(spans);
  });
}

export function isSamePlace(left: SegmentFrame | undefined, right: SegmentFrame): boolean {
  return (
    left?.instance === right.instance && left.place.line === right.place.line && left.place.file === right.place.file
  );
}

/** Goes through the rows of one function in address order. */
class FunctionWalk {
  private readonly instances = new Map<CodeScope | undefined, Instance>();
  /** Where each instance was last, for the rows that have no line. */
  private readonly places = new Map<Instance, Place>();
  /** The inlined calls that have begun. */
  private readonly begun = new Set<CodeScope | undefined>();
  private previous: { readonly frames: readonly SegmentFrame[]; readonly depth: number } | undefined;

  constructor(
    private readonly compiled: Compiled,
    private readonly symbol: string | undefined,
    private readonly isWrapper: boolean,
  ) {}

  segmentsOf(spans: readonly LineSpan[]): Segment[] {
    const { imageStart, code } = this.compiled;
    const prologueEnd = spans.find(({ endsPrologue }) => endsPrologue)?.address ?? 0;
    return spans.flatMap((span, index) => {
      if (span.end <= span.address) return [];
      const [start, end] = [imageStart + span.address, imageStart + span.end];
      const isPrologue = span.address < prologueEnd;
      const isShown = span.line > 0 && !isPrologue;
      // An empty row may be the one that marks the statement.
      const before = spans[index - 1];
      const isStatement = span.isStatement || (before?.address === span.address && before.isStatement);
      const frames = this.framesOf(this.stepsTo(span), isShown, isStatement);
      return { start, end, stop: afterJoins(code, start, end), frames, isShown, isPrologue };
    });
  }

  private stepsTo(span: LineSpan): Step[] {
    const steps: Step[] = [];
    for (const scope of this.compiled.info.scopesAt(span.address)) {
      const caller = steps.at(-1);
      if (caller && scope.isBlock) {
        caller.scopes.push(scope);
        continue;
      }
      if (caller) caller.line = scope.call ?? { file: '', line: 0 };
      steps.push({ scopes: [scope], line: span });
    }
    return steps.length > 0 ? steps : [{ scopes: [], line: span }];
  }

  private framesOf(steps: readonly Step[], isShown: boolean, isStatement: boolean): SegmentFrame[] {
    const isFirstRow = (step: Step | undefined): boolean => isShown && !this.begun.has(step?.scopes[0]);
    const frames: SegmentFrame[] = [];
    for (const [level, step] of steps.entries()) {
      const instance = level === 0 && this.isWrapper ? undefined : this.instanceOf(step);
      if (!instance) continue;
      const place = this.placeOf(step.line) ?? this.places.get(instance) ?? instance.declaration;
      this.places.set(instance, place);
      const frame = { instance, place, scopes: step.scopes, startsInstance: isFirstRow(step), startsLine: false };
      const callee = steps[level + 1];
      // A line goes on when it enters an inlined call, and when it comes back from one.
      const goesOn =
        isSamePlace(this.previous?.frames[frames.length], frame) &&
        (callee !== undefined || (this.previous?.depth ?? 0) > steps.length);
      const mayStart = callee ? isFirstRow(callee) : isStatement || frame.startsInstance;
      frames.push({ ...frame, startsLine: isShown && step.line.line > 0 && mayStart && !goesOn });
    }
    if (isShown) {
      for (const step of steps) this.begun.add(step.scopes[0]);
      this.previous = { frames, depth: steps.length };
    }
    return frames;
  }

  /** Undefined for a function of the library. */
  private instanceOf({ scopes: [scope], line }: Step): Instance | undefined {
    const known = this.instances.get(scope);
    if (known) return known;
    const declaration = this.placeOf(scope?.declaration ?? line) ?? this.placeOf(line);
    if (!declaration) return undefined;
    const name = scope?.name ?? plainName(this.symbol ?? basename(declaration.file));
    const instance = {
      name,
      symbol: scope?.linkageName ?? (scope?.parent ? undefined : this.symbol),
      declaration,
      scope,
    };
    this.instances.set(scope, instance);
    return instance;
  }

  private placeOf({ file, line }: SourceLine): Place | undefined {
    const path = line > 0 ? this.compiled.files.find(file) : undefined;
    return path === undefined ? undefined : { file: path, line: line - 1 };
  }
}

/** A line may begin with the instructions that bring back the lanes which an `if` or a loop had set aside. */
function afterJoins(code: Code, start: number, end: number): number {
  let stop = start;
  for (let index = code.indexAt(start); ; index++) {
    const { pc = end, size = 0, instruction } = code.lines[index] ?? {};
    if (!instruction || pc + size >= end) return stop;
    const destination = instruction.operands[0]?.value;
    const setsExec = destination?.kind === 'scalar' && destination.index === Scalar.execLo;
    if (setsExec && JOIN_INSTRUCTION.test(instruction.mnemonic)) stop = pc + size;
    else if (!IDLE_INSTRUCTION.test(instruction.mnemonic)) return stop;
  }
}
