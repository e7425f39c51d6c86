/** What the debugger and its front end say to each other. It is all plain data, since it crosses threads. */
import type { FindingKind } from '../simulator/sanitizer/finding';
import type { CompilerMessage } from '../toolchain/messages';

/** Stands for a whole program's native code while no kernel runs. Front ends keep thread ids in 32 signed bits. */
export const HOST_THREAD: ThreadView = { id: 2 ** 31 - 1, name: 'Host' };

export type Point = readonly [x: number, y: number, z: number];

export interface FocusDescription {
  readonly threadId: number;
  readonly workgroup: Point;
  /** The wave's number in its workgroup. */
  readonly wave: number;
  readonly lane: number;
  /** The lane's `threadIdx`. */
  readonly workItem: Point;
  /** Whether the lane's bit is set in EXEC. */
  readonly laneIsActive: boolean;
  /** As the `focus` command takes it: `(2,1,3)/1 lane 31`. */
  readonly label: string;
  readonly grid: Point;
  readonly block: Point;
  readonly waveSize: number;
}

export type FocusMove =
  /** What follows `focus` in the console: `(2,1,3)/1 lane 31`, `block (2,1,3) thread (7,3,1)`, `lane 4`. */
  | { readonly to: string }
  /** To a neighbour of the focus, or of `threadId`, wrapping around at the ends. */
  | { readonly by: number; readonly unit: 'lane' | 'wave' | 'workgroup'; readonly threadId?: number };

export interface LaunchRequest {
  /** As in launch.json; it has not been checked yet. */
  readonly configuration: unknown;
  readonly noDebug: boolean;
  /** Whether instructions are counted from the start. */
  readonly counts?: boolean;
  /** The program's text, if it is not saved. */
  readonly text?: string | undefined;
  /** What the front end calls a code object's disassembly, if it shows that itself. */
  readonly listingName?: string | undefined;
  readonly cursorLine?: number | undefined;
}

export type DebuggerEvent =
  | { readonly kind: 'stopped'; readonly stop: StopReport; readonly focus: FocusDescription }
  /** A request that usually answers at once is taking its time, and can be paused. */
  | { readonly kind: 'running'; readonly threadId: number }
  /** Of a long run. Without `progress`, it is over. */
  | { readonly kind: 'progress'; readonly progress?: Progress }
  /** The addresses of LDS and scratch now mean those of another wave. */
  | { readonly kind: 'viewpoint' }
  | { readonly kind: 'output'; readonly category: OutputCategory; readonly text: string; readonly place?: Place }
  | { readonly kind: 'draft'; readonly configuration: Readonly<Record<string, unknown>> }
  | { readonly kind: 'hostPaused' }
  /** The errors and warnings of the launch's compilation, if it had one. */
  | { readonly kind: 'compiled'; readonly messages: readonly CompilerMessage[] }
  | { readonly kind: 'breakpoints'; readonly changed: readonly BreakpointStatus[] }
  | { readonly kind: 'counts'; readonly lines: readonly LineCount[] }
  /** Values are out of date, though no wave has moved. With `focus`, it is because another lane has it. */
  | { readonly kind: 'edited'; readonly focus?: FocusDescription }
  | { readonly kind: 'exited'; readonly exitCode: number };

/** In workgroups. */
export interface Progress {
  readonly kernel: string;
  readonly finished: number;
  readonly total: number;
}

export type OutputCategory = 'stdout' | 'stderr' | 'console';

export type StopReason = 'entry' | 'step' | 'pause' | 'focus' | 'end' | 'exception' | BreakpointReason;
export type BreakpointReason = 'breakpoint' | 'function breakpoint' | 'instruction breakpoint' | 'data breakpoint';

export interface StopReport {
  readonly reason: StopReason;
  readonly breakpointIds?: readonly number[];
  readonly failure?: Failure;
}

/** Why the run can't go on, or a finding of the sanitizer, after which it can. */
export interface Failure {
  readonly kind: 'fault' | 'deadlock' | 'timeout' | FindingKind;
  readonly message: string;
  /** For showing it at its line. */
  readonly withoutPlace?: string;
}

/** What stops a run apart from breakpoints and faults. */
export interface StopFilters {
  /** Those that say "Break here". */
  readonly comments: boolean;
  /** The last instruction of a dispatch. */
  readonly end: boolean;
  readonly findings: readonly FindingKind[];
}

export type Motion = 'continue' | 'over' | 'into' | 'out' | 'back' | 'reverseContinue';
export type Granularity = 'line' | 'instruction';

/** Lines count from 0. */
export interface Place {
  readonly file: string;
  readonly line: number;
  /** The file is a disassembly that only the debugger has. */
  readonly isListing?: boolean;
}

export interface BreakpointRules {
  /** Chosen by the front end. */
  readonly id: number;
  readonly condition?: string;
  readonly hitCondition?: string;
  readonly logMessage?: string;
}

export type BreakpointSite =
  | { readonly kind: 'line'; readonly file: string; readonly line: number }
  | { readonly kind: 'function'; readonly name: string }
  | { readonly kind: 'instruction'; readonly reference: string; readonly offset: number }
  | { readonly kind: 'data'; readonly dataId: string; readonly accessType?: string };

export type BreakpointRequest = BreakpointRules & BreakpointSite;

export interface BreakpointStatus {
  readonly id: number;
  /** Why it will never be hit. */
  readonly problem?: string;
  readonly place?: Place;
}

export interface ThreadView {
  readonly id: number;
  readonly name: string;
}

export interface FrameView {
  readonly id: number;
  readonly name: string;
  readonly place: Place | undefined;
  readonly address: string | undefined;
}

export interface ScopeView {
  readonly name: string;
  readonly reference: number;
  readonly holdsRegisters: boolean;
}

export interface ValueView {
  readonly text: string;
  readonly type?: string;
  /** For asking for its parts; 0 if it has none. */
  readonly reference: number;
  /** How many numbered parts it has, which can be asked for in pages. */
  readonly length?: number;
  readonly memoryReference?: string;
}

export interface VariableView extends ValueView {
  readonly name: string;
  readonly expression: string;
  readonly isReadOnly: boolean;
}

/** A row of the variables view, or else an expression. */
export interface Subject {
  readonly name: string;
  readonly reference?: number;
  readonly frameId?: number;
}

export interface WatchView {
  /** For a data breakpoint. */
  readonly dataId: string;
  readonly description: string;
}

/** A line of the file that a frame shows, and the parts of its text that may name registers. */
export interface WrittenLine {
  readonly line: number;
  readonly expressions: readonly string[];
}

export interface InlineValue {
  readonly line: number;
  /** `v[sum] = 2.5` */
  readonly text: string;
}

export interface LineCount {
  readonly place: Place;
  /** How many instructions of the line have been executed, by all waves together. */
  readonly instructions: number;
  /** Summed over those instructions: the lanes that were on in EXEC, and the wave size. */
  readonly activeLanes: number;
  readonly allLanes: number;
}

export interface Page {
  readonly filter?: 'indexed' | 'named';
  readonly start?: number;
  readonly count?: number;
}

export interface InstructionView {
  readonly address: string;
  /** Absent outside the code. */
  readonly code?: { readonly text: string; readonly words: string; readonly symbol?: string; readonly place?: Place };
}

export interface MemoryView {
  readonly address: string;
  readonly bytes: Uint8Array;
  /** How many of the bytes asked for, after `bytes`, are not there. */
  readonly unreadable: number;
}

export interface Completion {
  readonly label: string;
  readonly kind: 'keyword' | 'variable' | 'property';
  /** How many characters before the cursor it replaces. */
  readonly length: number;
}
