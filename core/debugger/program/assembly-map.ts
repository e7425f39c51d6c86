/** The source map of assembly, in which a line is an instruction or a call of a macro. */
import { basename } from 'node:path';
import type { MacroCall, MacroDefinition, SourceSymbol } from '../../assembler/assembly';
import { deviceAddress } from '../../simulator/device/device-memory';
import { UserError } from '../../support/errors';
import { isSameFile } from '../../support/files';
import { didYouMean } from '../../support/suggest';
import type { Scope } from '../expression/evaluate';
import { numberOf, smallestInteger, type Value } from '../expression/value';
import type { Place } from '../model';
import { linesWithBreakHere } from './break-here';
import type { Code } from './code';
import type { ProgramText } from './program-text';
import { arrivalDepth, type Binding, type Site, type SourceFrame } from './source-map';

/** An instruction that a line gave rise to. */
interface LineSite extends Site {
  /** False for all but the first instruction of a call. */
  readonly isStart: boolean;
}

export class AssemblyMap {
  private readonly frames = new Map<number, readonly SourceFrame[]>();
  private sitesByFile: Map<string, Map<number, LineSite[]>> | undefined;

  constructor(
    private readonly code: Code,
    private readonly text: ProgramText,
  ) {}

  /** The text of a code object's disassembly. */
  get listing(): string | undefined {
    return this.text.listing;
  }

  framesAt(pc: number): readonly SourceFrame[] {
    const frames = this.frames.get(pc) ?? this.buildFrames(this.code.indexAt(pc), pc);
    this.frames.set(pc, frames);
    return frames;
  }

  bindLine(file: string, line: number): Binding {
    const known = this.text.files.find((candidate) => isSameFile(candidate, file));
    if (known === undefined) throw new UserError(`${basename(file)} is not part of this program`);
    const binding = this.slide(known, line);
    if (typeof binding === 'string') throw new UserError(binding);
    return { ...binding, level: 'assembly' };
  }

  bindName(name: string): Binding {
    const label = this.text.labels.get(name);
    if (label !== undefined && !this.code.lineAt(label)) throw new UserError(`no instruction stands at ${name}`);
    const sites =
      label === undefined ? this.expansionsOf(name) : [{ pc: label, depth: arrivalDepth(this.framesAt(label)) }];
    const [first] = sites;
    const place = first && this.framesAt(first.pc)[first.depth - 1]?.place;
    if (place) return { place, sites, level: 'assembly' };
    const macros = this.text.macros.map((macro) => macro.name);
    if (macros.includes(name)) throw new UserError(`${name} gives no instructions in this program`);
    throw new UserError(
      `no function, macro or label is named ${name}${didYouMean(name, [...this.text.labels.keys(), ...macros])}`,
    );
  }

  breakHereComments(): Binding[] {
    return this.text.files.flatMap((file) =>
      linesWithBreakHere(this.text.read(file)).flatMap((line) => {
        const binding = this.slide(file, line);
        if (typeof binding === 'string') return [];
        return { ...binding, sites: binding.sites.filter((site) => site.isStart), level: 'assembly' };
      }),
    );
  }

  /** What a name means at an instruction. `depth` chooses among its frames, from 1; by default the last. */
  lookup(name: string, pc: number, scope: Scope, depth?: number): Value | undefined {
    const index = this.code.indexAt(pc);
    const symbol = this.symbolAt(name, index, depth);
    if (symbol?.kind !== 'variable') {
      const label = this.text.labels.get(name);
      return label === undefined ? undefined : { ...numberOf('u64', deviceAddress(label)), role: 'address' };
    }
    const registers = symbol.registersAt?.(index);
    if (registers) return scope.valueIn(registers);
    const value = symbol.valueAt(index);
    if (value !== undefined) return smallestInteger(value);
    const text = symbol.textAt?.(index);
    if (text === undefined) return undefined;
    return /^-?\d[\d.e+-]*$/.test(text) ? numberOf('f64', Number(text)) : { kind: 'text', text };
  }

  /** Whether a name's value depends on nothing but the instruction. */
  isConstant(name: string, pc: number, depth?: number): boolean {
    const index = this.code.indexAt(pc);
    const symbol = this.symbolAt(name, index, depth);
    return symbol ? !symbol.registersAt?.(index) : this.text.labels.has(name);
  }

  /** SP3's parameters, inner variables and names for registers. A file's constants would only bury them. */
  localsAt(pc: number, depth?: number): string[] {
    const index = this.code.indexAt(pc);
    const variables = this.text.visibleSymbols?.all(index, depth).filter(({ kind }) => kind === 'variable') ?? [];
    const isOutermost = ({ name, range }: SourceSymbol): boolean => {
      const outermost = this.text.variables.get(name);
      return outermost !== undefined && outermost.range?.line === range?.line;
    };
    return variables.filter((symbol) => symbol.registersAt?.(index) ?? !isOutermost(symbol)).map(({ name }) => name);
  }

  names(): string[] {
    return [...this.text.variables.keys(), ...this.text.labels.keys()];
  }

  private symbolAt(name: string, index: number, depth: number | undefined): SourceSymbol | undefined {
    return this.text.visibleSymbols?.find(name, index, depth) ?? this.text.variables.get(name);
  }

  /** Padding, and what lies past the end, is shown at the instruction before it. */
  private buildFrames(index: number, pc: number): SourceFrame[] {
    const line = this.code.lines[index];
    if (!line) return [];
    const earlierCalls = callsOf(this.code.lines[index - 1]?.origin.call);
    const calls = callsOf(line.origin.call);
    const name =
      this.text.functions.findLast((candidate) => candidate.pc <= pc)?.name || basename(line.origin.range.file);
    const placeAt = (level: number): Place => this.placeOf(calls[level]?.range ?? line.origin.range);
    return [
      { name, place: placeAt(0), expansion: undefined, startsHere: false },
      ...calls.map((call, level) => ({
        name: call.name,
        place: placeAt(level + 1),
        expansion: call,
        startsHere: earlierCalls[level] !== call,
      })),
    ];
  }

  private placeOf({ file, line }: Place): Place {
    return { file, line, isListing: this.text.listing !== undefined };
  }

  private expansionsOf(name: string): Site[] {
    return this.code.lines.flatMap(({ pc, origin }) => {
      if (!origin.call) return [];
      const level = this.framesAt(pc).findIndex((frame) => frame.startsHere && frame.name === name);
      return level < 0 ? [] : [{ pc, depth: level + 1 }];
    });
  }

  /** The next line with code, or the reason why there is none. It never slides into or out of a macro's body. */
  private slide(file: string, line: number): { place: Place; sites: LineSite[] } | string {
    const isInactive = this.text.inactiveLines.some(
      (span) => span.file === file && span.firstLine <= line && line <= span.lastLine,
    );
    if (isInactive) return 'a condition leaves this line out';
    const macro = this.macroAround(file, line);
    const byLine = this.sitesIn(file);
    const next = byLine.has(line)
      ? line
      : [...byLine.keys()]
          .filter((candidate) => candidate > line)
          .sort((left, right) => left - right)
          .find((candidate) => this.macroAround(file, candidate) === macro);
    const sites = next === undefined ? undefined : byLine.get(next);
    if (next === undefined || !sites)
      return macro ? `${macro.name} has no code from this line on` : 'no code follows this line';
    return { place: this.placeOf({ file, line: next }), sites };
  }

  private macroAround(file: string, line: number): MacroDefinition | undefined {
    return this.text.macros.findLast(
      ({ range, lastLine }) => range.file === file && range.line <= line && line <= lastLine,
    );
  }

  private sitesIn(file: string): ReadonlyMap<number, LineSite[]> {
    this.sitesByFile ??= this.indexSites();
    return this.sitesByFile.get(file) ?? new Map();
  }

  private indexSites(): Map<string, Map<number, LineSite[]>> {
    const byFile = new Map<string, Map<number, LineSite[]>>();
    let earlierCalls: readonly MacroCall[] = [];
    for (const { pc, origin } of this.code.lines) {
      const calls = callsOf(origin.call);
      for (const [level, { file, line }] of [...calls.map((call) => call.range), origin.range].entries()) {
        const byLine = byFile.get(file) ?? new Map<number, LineSite[]>();
        const sites = byLine.get(line) ?? [];
        byFile.set(file, byLine.set(line, sites));
        const isStart = level === calls.length || calls[level] !== earlierCalls[level];
        // A macro that calls itself may bring one line into the frames of an instruction several times.
        if (sites.at(-1)?.pc !== pc) sites.push({ pc, depth: level + 1, isStart });
      }
      earlierCalls = calls;
    }
    return byFile;
  }
}

/** From the outermost on. */
function callsOf(innermost: MacroCall | undefined): MacroCall[] {
  const calls = [];
  for (let call = innermost; call; call = call.caller) calls.push(call);
  return calls.reverse();
}
