/** A program with a line table can be debugged at two levels: in its source, or in its assembly. */
import { basename } from 'node:path';
import type { Program } from '../../launch/program';
import { UserError } from '../../support/errors';
import { isSameFile } from '../../support/files';
import { didYouMean } from '../../support/suggest';
import { type CompiledMap, compiledMapOf } from '../source/compiled-map';
import { AssemblyMap } from './assembly-map';
import type { Code } from './code';
import type { ProgramText } from './program-text';
import type { Binding, Level, SourceFrame } from './source-map';

const NO_DEVICE_CODE = 'this line has no device code: it is host code, which is not debugged, or no kernel uses it';

export class ProgramMap {
  readonly assembly: AssemblyMap;
  /** Why a program with debug information is debugged in its assembly all the same. */
  readonly problem: string | undefined;
  /** That of the last breakpoint that was hit. */
  level: Level;
  private readonly compiled: CompiledMap | undefined;
  private readonly prefersSource: boolean;

  constructor(
    private readonly program: Program,
    code: Code,
    private readonly text: ProgramText,
    imageStart: number,
  ) {
    const compiled = compiledMapOf(program, code, imageStart);
    this.assembly = new AssemblyMap(code, text);
    this.compiled = typeof compiled === 'string' ? undefined : compiled;
    this.prefersSource = program.assembly === undefined;
    this.problem = typeof compiled === 'string' && this.prefersSource ? compiled : undefined;
    this.level = this.prefersSource ? 'source' : 'assembly';
  }

  get hasSource(): boolean {
    return this.compiled !== undefined;
  }

  /** The map of the source, if that is what a level shows. */
  sourceAt(level = this.level): CompiledMap | undefined {
    return level === 'source' ? this.compiled : undefined;
  }

  /** The function that holds an instruction, then each macro or inlined function on the way to it. */
  framesAt(pc: number): readonly SourceFrame[] {
    const frames = this.sourceAt()?.framesAt(pc) ?? [];
    return frames.length > 0 ? frames : this.assembly.framesAt(pc);
  }

  /** The nearest line with code from `line` on, and its instructions. Throws with the reason if there is none. */
  bindLine(file: string, line: number): Binding {
    if (this.text.files.some((known) => isSameFile(known, file))) return this.assembly.bindLine(file, line);
    const source = this.compiled?.lines.files.find((known) => isSameFile(known, file));
    const binding = source === undefined ? undefined : this.compiled?.lines.bindLine(source, line);
    if (binding) return binding;
    if (this.problem) throw new UserError(`the program is debugged in its disassembly, because ${this.problem}`);
    const { compilation } = this.program;
    const isHip = compilation?.language === 'hip';
    if (source !== undefined)
      throw new UserError(isHip ? NO_DEVICE_CODE : 'no device code is at this line, or follows it in its function');
    if (isHip && /\.(?:hip|cu|c|cc|cpp|cxx|h|hpp|cuh)$/i.test(file)) throw new UserError(NO_DEVICE_CODE);
    throw new UserError(`${basename(file)} is not part of this program`);
  }

  /** The start of a function or a macro, or a label. Throws if there is none. */
  bindName(name: string): Binding {
    const isLabel = this.text.labels.has(name);
    const inSource = isLabel && !this.prefersSource ? undefined : this.compiled?.lines.bindName(name);
    if (inSource) return inSource;
    if (isLabel || !this.compiled || !this.prefersSource) return this.assembly.bindName(name);
    const suggestion = didYouMean(name, this.compiled.lines.functionNames) || '; host code is not debugged';
    throw new UserError(`no device function is named ${name}${suggestion}`);
  }

  /** Where comments ask for a stop. */
  breakHereComments(): readonly Binding[] {
    return [...this.assembly.breakHereComments(), ...(this.compiled?.breakHereComments() ?? [])];
  }
}
