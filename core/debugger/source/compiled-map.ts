/** The source map of compiled code, in which a line is a statement of C or a language like it. */
import type { Program } from '../../launch/program';
import { DwarfError } from '../../object/dwarf/cursor';
import { debugInfoOf } from '../../object/dwarf/scopes';
import { partitionPoint } from '../../support/partition-point';
import { linesWithBreakHere } from '../program/break-here';
import type { Code } from '../program/code';
import type { Binding, SourceFrame } from '../program/source-map';
import { Globals } from './globals';
import { LineIndex } from './line-index';
import { type Compiled, type Segment, segmentsOf } from './segments';
import { SharedMemory } from './shared-memory';
import { SourceFiles } from './source-files';

/** Undefined if the program has no line table, or else the reason why its source can't be shown. */
export function compiledMapOf(program: Program, code: Code, imageStart: number): CompiledMap | string | undefined {
  const { object } = program;
  if (!object.otherSections.has('.debug_line')) return undefined;
  try {
    const files = new SourceFiles(program);
    const map = new CompiledMap(program, { object, info: debugInfoOf(object), files, code, imageStart });
    const [absent] = files.absent;
    if (map.lines.files.length > 0) return map;
    return absent === undefined ? undefined : `its source ${absent} is not there`;
  } catch (error) {
    if (error instanceof DwarfError) return `its debug information can't be read: ${error.message}`;
    throw error;
  }
}

export class CompiledMap {
  readonly lines: LineIndex;
  readonly globals: Globals;
  readonly sharedMemory: SharedMemory;
  private readonly segments: readonly Segment[];
  private readonly byStop: ReadonlyMap<number, Segment>;

  constructor(
    program: Program,
    readonly compiled: Compiled,
  ) {
    this.segments = segmentsOf(compiled);
    this.byStop = new Map(this.segments.filter(({ isShown }) => isShown).map((segment) => [segment.stop, segment]));
    this.lines = new LineIndex(compiled, this.segments);
    this.globals = new Globals(compiled);
    this.sharedMemory = new SharedMemory(compiled, program.compilation);
  }

  /** Undefined in code that has no line table. */
  segmentAt(pc: number): Segment | undefined {
    const { segments } = this;
    const segment = segments[partitionPoint(segments.length, (index) => (segments[index]?.start ?? 0) <= pc) - 1];
    return segment && pc < segment.end ? segment : undefined;
  }

  /** The segment at which a wave with this `pc` has just arrived, if it belongs to a line. */
  arrivalAt(pc: number): Segment | undefined {
    return this.byStop.get(pc);
  }

  isInLibrary(pc: number): boolean {
    return this.segmentAt(pc)?.frames.length === 0;
  }

  framesAt(pc: number): SourceFrame[] {
    const segment = this.segmentAt(pc);
    return (segment?.frames ?? []).map(({ instance, place, startsInstance }, level) => ({
      name: instance.name,
      place,
      expansion: level > 0 ? instance : undefined,
      startsHere: level > 0 && startsInstance && pc <= (segment?.stop ?? 0),
    }));
  }

  breakHereComments(): Binding[] {
    return this.lines.files.flatMap((file) =>
      linesWithBreakHere(this.compiled.files.read(file), 'c').flatMap((line) => this.lines.bindLine(file, line) ?? []),
    );
  }
}
