/** What Lanewise adds to the Language Server Protocol. It imports no library, so that any client can share it. */

/** The `lanewise` section of the settings. Clients without settings may pass it as `initializationOptions`. */
export interface Settings {
  /** The target of files that state none, such as `gfx1201`. If empty, it is inferred from the instructions. */
  readonly target: string;
  readonly waveSize: 'auto' | 32 | 64;
  /** Relative paths start at the workspace folder. */
  readonly includePaths: readonly string[];
  readonly defines: Readonly<Record<string, string | number>>;
  /** Codes such as `hazard/dpp`, or whole kinds such as `style`, that are not reported. */
  readonly silence: readonly string[];
  /** Which lines show their live registers: all, those where the counts change, only the peak, or none. */
  readonly pressureHints: 'all' | 'changes' | 'peak' | 'off';
  readonly codeLens: boolean;
}

export const DEFAULT_SETTINGS: Settings = {
  target: '',
  waveSize: 'auto',
  includePaths: [],
  defines: {},
  silence: [],
  pressureHints: 'changes',
  codeLens: true,
};

/** Commands that the client provides for code lenses. */
export const ClientCommand = {
  /** Takes a document's URI and a line, counted from 0, and puts the cursor there. */
  revealLine: 'lanewise.revealLine',
} as const;

export const Method = {
  /** A notification to the client, with a `DocumentStatus`, after a document opens and whenever that changes. */
  documentStatus: 'lanewise/documentStatus',
  /** A notification to the server, with a `TargetChoice`. */
  chooseTarget: 'lanewise/chooseTarget',
  /** A request without parameters for the names of all targets. */
  listTargets: 'lanewise/listTargets',
  /** A request with a `DocumentParams` naming a code object on disk. It answers with a `Disassembly`. */
  disassemble: 'lanewise/disassemble',
  /** A request with a `PlotParams`. It answers with a `PressurePlot`, or null if the document has no code. */
  pressurePlot: 'lanewise/pressurePlot',
} as const;

export interface DocumentParams {
  readonly uri: string;
}

export type DocumentStatus =
  /** Assembly for another processor, such as x86. */
  | { readonly uri: string; readonly isAmdgpu: false }
  | {
      readonly uri: string;
      readonly isAmdgpu: true;
      readonly target: string;
      readonly waveSize: 32 | 64;
      readonly origin: TargetOrigin;
    };

/** A target that the `file` states can't be overridden. */
export type TargetOrigin = 'file' | 'choice' | 'runLine' | 'setting' | 'inferred';

export interface TargetChoice extends DocumentParams {
  /** Holds until the server stops. Null goes back to finding the target automatically. */
  readonly target: string | null;
}

export interface Disassembly {
  /** Assembly that states its target. Open it under any URI scheme, in the language `amdgpu`. */
  readonly text: string;
}

export interface RegisterCounts {
  readonly vgprs: number;
  readonly agprs: number;
  readonly sgprs: number;
}

export interface PlotParams extends DocumentParams {
  /** The kernel or function at this line is plotted, or else the nearest above. Lines count from 0. */
  readonly line: number;
}

/** The lists of numbers have an entry for each instruction. */
export interface PressurePlot {
  /** All of the document's kernels and functions, in the order of their lines. */
  readonly routines: readonly { readonly name: string; readonly line: number }[];
  /** Which of them this is. */
  readonly routine: number;
  readonly lines: readonly number[];
  /** `vectorRegisters` are VGPRs and AGPRs together, as occupancy counts them. */
  readonly live: Readonly<Record<keyof RegisterCounts | 'vectorRegisters', readonly number[]>>;
  readonly peakIndex: number;
  /** These two are in words. A function has no occupancy. */
  readonly peak: string;
  readonly occupancy?: string;
  readonly allocatedVectorRegisters: number;
  /** The most vector registers with which each number of waves fits on a SIMD. */
  readonly levels: readonly { readonly vectorRegisters: number; readonly waves: number }[];
  readonly registers: readonly {
    readonly name: string;
    readonly file: keyof RegisterCounts;
    /** The first and the last instruction of each of its values, in turn. */
    readonly ranges: readonly number[];
  }[];
}

/** The kinds of the source actions that rewrite a file's waits. */
export const WaitAction = {
  insert: 'source.lanewise.insertWaits',
  expand: 'source.lanewise.expandWaits',
  trim: 'source.lanewise.trimWaits',
} as const;
