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
  /** A request with a `DocumentParams` naming an open document. It answers with a `KernelPressure` for each kernel. */
  kernels: 'lanewise/kernels',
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

/** Lines count from 0. */
export interface KernelPressure {
  readonly name: string;
  /** False for a function or bare code. */
  readonly isKernel: boolean;
  readonly line: number;
  readonly lastLine: number;
  readonly peakLine: number;
  readonly allocated: RegisterCounts;
  /** Waves per SIMD. */
  readonly occupancy: number;
  /** The live registers at each line that has code. */
  readonly lines: readonly (RegisterCounts & { readonly line: number })[];
}

/** The kinds of the source actions that rewrite a file's waits. */
export const WaitAction = {
  insert: 'source.lanewise.insertWaits',
  expand: 'source.lanewise.expandWaits',
  trim: 'source.lanewise.trimWaits',
} as const;
