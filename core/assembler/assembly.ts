/** What assembling a source file gives, in either dialect. */
import type { Instruction } from '../isa/instruction';
import type { Register } from '../isa/register-names';
import type { Machine, TargetId, WaveSize } from '../isa/target';
import type { Abi, CodeObject, Kernel } from '../object/code-object';
import type { Diagnostic, SourceRange } from '../support/diagnostic';

export interface Source {
  readonly path: string;
  readonly text: string;
}

export interface SourceOptions {
  /** A processor or target id that the user asked for. A file that states another gets an error. */
  readonly target?: string;
  /** The editor's setting: used only if the file, `target` and RUN lines give none. */
  readonly fallbackTarget?: string;
  readonly waveSize?: WaveSize;
  /** The editor's setting: used only if the file and `waveSize` give none. */
  readonly fallbackWaveSize?: WaveSize;
  readonly includePaths?: readonly string[];
  readonly defines?: Readonly<Record<string, string | number>>;
  /** Codes such as `hazard/dpp`, or whole kinds such as `style`, that are not to be reported. */
  readonly silence?: readonly string[];
  /** The text of an included file, or `undefined` if there is none. By default it is read from disk. */
  readonly readFile?: (path: string) => string | undefined;
}

export interface Assembly {
  /** `foreign` is assembly for another processor: it has no code and no diagnostics. */
  readonly dialect: 'gas' | 'sp3' | 'foreign';
  readonly machine: Machine;
  readonly targetId: TargetId;
  readonly targetOrigin: TargetOrigin;
  readonly abi: Abi;
  /** An error inside a macro stands at the outermost call, and `related` leads to the line in the body. */
  readonly diagnostics: readonly Diagnostic[];
  /** Whether a comment or an option turns a diagnostic off. */
  readonly isSilenced?: (diagnostic: Diagnostic) => boolean;
  /** In address order. Alignment padding is left out. */
  readonly instructions: readonly PlacedInstruction[];
  /** In address order. Every instruction belongs to exactly one. */
  readonly functions: readonly AssembledFunction[];
  readonly symbols: ReadonlyMap<string, SourceSymbol>;
  /** In SP3, where a name's meaning depends on the place. `symbols` then has only the outermost. */
  readonly visibleSymbols: VisibleSymbols | undefined;
  readonly macros: readonly MacroDefinition[];
  readonly includes: readonly Include[];
  /** Lines that conditions left out every time they were reached. */
  readonly inactiveLines: readonly LineSpan[];
  /** These two are built on first use, and mean nothing if there is a `syntax/*` error. */
  codeObject(): CodeObject;
  elf(): Uint8Array;
}

/** `default` means that nothing, not even the instructions, pointed to a target. */
export type TargetOrigin = 'file' | 'option' | 'run-line' | 'setting' | 'instructions' | 'default';

export interface PlacedInstruction {
  /**
   * Absent for a bad line, and for data among code that decodes to nothing. With a shared cache,
   * the same words are the same object from one assembly to the next.
   */
  readonly instruction: Instruction | undefined;
  /** As in the code object. */
  readonly address: number;
  /** In bytes. A bad line has none. */
  readonly size: number;
  /** Where it is written: inside a macro, the line of the body. */
  readonly range: SourceRange;
  /** That of `range`, for a pass over many instructions. */
  readonly line: number;
  /** The innermost call that led here. */
  readonly call: MacroCall | undefined;
  /** Where to show it: the outermost call, or else `range`. */
  readonly site: SourceRange;
  /** For a branch or `s_call`, the index in `instructions` of its destination, if an instruction is there. */
  readonly branchTarget: number | undefined;
  /** The label or symbol that a branch distance or a literal refers to. */
  readonly reference: string | undefined;
  /** The `.loc` in force. */
  readonly origin: HighLevelPlace | undefined;
}

/** A call of a macro or an SP3 function. All instructions of one call share the object. */
export interface MacroCall {
  readonly name: string;
  readonly range: SourceRange;
  readonly caller: MacroCall | undefined;
}

/** A place in the program that the assembly was compiled from, counted from 1. Line 0 means none. */
export interface HighLevelPlace {
  readonly file: string;
  readonly fileNumber: number;
  readonly line: number;
  readonly column: number;
  /** A good place for a breakpoint on this line. */
  readonly isStatement: boolean;
  readonly endsPrologue: boolean;
}

export interface AssembledFunction {
  /** Empty for bare code that no label precedes. */
  readonly name: string;
  /** A `kernel` has a descriptor, a `function` a function symbol; the rest is `bare`. */
  readonly kind: 'kernel' | 'function' | 'bare';
  /** Its label, or else its first instruction. */
  readonly range: SourceRange;
  readonly address: number;
  /** Up to the end of its last instruction. */
  readonly size: number;
  /** It holds `instructions[first]` up to, but not including, `instructions[end]`. */
  readonly first: number;
  readonly end: number;
  readonly kernel: SourceKernel | undefined;
}

export interface SourceKernel extends Kernel {
  /** The directive that opens the descriptor. */
  readonly range: SourceRange;
  /** The descriptor's fields that the source states, without the prefix `.amdhsa_`: `next_free_vgpr`. */
  readonly fields: StatedFields;
  /** The numbers in this kernel's metadata, by key: `.vgpr_count`. */
  readonly metadataFields: ReadonlyMap<string, StatedValue>;
}

export interface StatedFields {
  get(name: string): StatedValue | undefined;
}

export interface StatedValue {
  readonly value: number;
  /** The text of the value, which a fix may replace. Inside a macro it is the outermost call. */
  readonly range: SourceRange;
  readonly inMacro: boolean;
}

export interface SourceSymbol {
  readonly name: string;
  readonly kind: 'label' | 'variable';
  /** A label's address, or a variable's last value. Absent if it has none. */
  readonly value: bigint | undefined;
  /** The name in its first definition. Absent for predefined symbols and those from options. */
  readonly range: SourceRange | undefined;
  /** For a label in code, the index in `instructions` of what follows it. */
  readonly instructionIndex: number | undefined;
  /** A variable's value when `instructions[index]` was assembled; for other symbols, `value`. */
  valueAt(index: number): bigint | undefined;
  /** Likewise for an SP3 variable that holds registers. */
  registersAt?(index: number): Register | undefined;
  /** Likewise for whatever an SP3 variable holds, as `print` shows it. */
  textAt?(index: number): string | undefined;
}

/**
 * The variables that were in scope when `instructions[index]` was made. `depth` chooses among the calls that led
 * there: 1 is the shader, and the default is the innermost.
 */
export interface VisibleSymbols {
  /** If that call sees no such name, its callers are asked. */
  find(name: string, index: number, depth?: number): SourceSymbol | undefined;
  /** The variable that is declared on this line, in whichever call. */
  findDeclared(name: string, index: number, declaration: SourceRange): SourceSymbol | undefined;
  /** From the innermost block outwards. */
  all(index: number, depth?: number): SourceSymbol[];
}

export interface MacroDefinition {
  readonly name: string;
  /** As written: `count:req`, `step=4`. */
  readonly parameters: readonly string[];
  /** The name in the definition. */
  readonly range: SourceRange;
  readonly lastLine: number;
}

export interface Include {
  /** The file that was read; if none was found, the first place where it was sought. */
  readonly path: string;
  readonly found: boolean;
  /** The file's name in the directive. */
  readonly range: SourceRange;
}

export interface LineSpan {
  readonly file: string;
  readonly firstLine: number;
  readonly lastLine: number;
}
