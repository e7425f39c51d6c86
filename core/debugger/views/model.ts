/** What the graphical views ask of the debugger. It imports only names, so that a web page can share it. */
import { ELEMENT_TYPE_NAMES } from '../../launch/data/element-type-names';

/** How bits are read. A name with `x` takes all the elements that are packed into the value, lowest first. */
export const FORMATS = [
  'hex',
  'signed',
  'unsigned',
  'f32',
  'f64',
  'f16',
  'bf16',
  'fp8',
  'bf8',
  'f16x2',
  'bf16x2',
  'i16x2',
  'u16x2',
  'fp8x4',
  'bf8x4',
  'i8x4',
  'u8x4',
  'mask',
] as const;

export type Format = (typeof FORMATS)[number];

export const MEMORY_TYPES = [...ELEMENT_TYPE_NAMES, 'fp8', 'bf8', 'hex'] as const;

export type MemoryType = (typeof MEMORY_TYPES)[number];

/** Each view's question and its answer. All are about the wave of one stack frame. */
export interface ViewRequests {
  lanes(query: LanesQuery): Lanes;
  assignLane(edit: LaneEdit): void;
  /** Null unless the wave is at a matrix instruction, or just past one. */
  matrices(query: object): Matrices | null;
  waves(query: { readonly rows: Span }): Waves;
  /** Focuses a lane of a wave that is under way, where it stands. Another wave makes a new stop. */
  selectLane(lane: { readonly waveId: number; readonly lane: number }): 'stopped' | 'same stop';
  memories(query: object): readonly MemoryChoice[];
  memoryTable(query: MemoryShape & { readonly rows: Span; readonly columns: Span }): MemoryTable;
  memoryImage(query: MemoryShape & { readonly isColor: boolean }): MemoryImage;
  assignMemory(edit: MemoryShape & { readonly index: number; readonly text: string }): void;
}

export type ViewName = keyof ViewRequests;
export type ViewQuery<Name extends ViewName> = Parameters<ViewRequests[Name]>[0];
export type ViewAnswer<Name extends ViewName> = ReturnType<ViewRequests[Name]>;

export interface Span {
  readonly first: number;
  readonly count: number;
}

export interface Cell {
  readonly text: string;
  /** Where the value lies between the least and the greatest of its kind, from 0 to 1. */
  readonly heat?: number;
  /** The last motion of the wave changed it. */
  readonly isChanged?: boolean;
}

export interface LanesQuery {
  readonly watches: readonly string[];
  /** By a row's expression. Other rows get the format that suits them. */
  readonly formats: Readonly<Record<string, Format>>;
  readonly onlyChanged: boolean;
  readonly rows: Span;
}

/** Some of a view's rows. */
interface Rows<Row> {
  readonly rowCount: number;
  readonly firstRow: number;
  readonly rows: readonly Row[];
}

export interface Lanes extends Rows<LaneRow> {
  readonly waveId: number;
  /** `(2,1,3)/1` */
  readonly position: string;
  readonly focusedLane: number;
  /** Each lane's bit in EXEC. */
  readonly exec: readonly boolean[];
  readonly instruction: string;
  readonly hasMatrices: boolean;
}

export interface LaneRow {
  readonly section: 'operand' | 'watch' | 'variable' | 'register';
  readonly expression: string;
  readonly name: string;
  /** What the source calls the register. */
  readonly alias?: string;
  readonly access?: 'in' | 'out' | 'in/out';
  /** Absent for what has no bits to read, such as a structure. */
  readonly format?: Format;
  /** One for each lane, or just one if it can't differ between lanes. */
  readonly cells: readonly Cell[];
  readonly isEditable: boolean;
  /** Why no lane has a value. */
  readonly problem?: string;
}

export interface LaneEdit {
  readonly expression: string;
  readonly format: Format;
  readonly lane: number;
  readonly text: string;
}

export interface Matrices {
  readonly instruction: string;
  /** Whether the wave is past the instruction, so that D holds its result. */
  readonly isPast: boolean;
  readonly waveId: number;
  readonly focusedLane: number;
  readonly operands: readonly Matrix[];
}

export interface Matrix {
  readonly name: 'A' | 'B' | 'C' | 'D';
  /** `v[0:7], 16×16 f32` */
  readonly description: string;
  readonly rowsPerBlock: number;
  /** The blocks follow each other. */
  readonly rows: readonly (readonly MatrixCell[])[];
}

export interface MatrixCell extends Cell {
  readonly lane: number;
  /** `v3`, or `v3 bits 31:16` */
  readonly home: string;
}

export type WorkgroupState = 'pending' | 'running' | 'waiting' | 'finished';

/** Its rows are the waves of the workgroups that are under way. */
export interface Waves extends Rows<WaveRow> {
  readonly grid: readonly [x: number, y: number, z: number];
  readonly waveSize: number;
  /** Workgroups before this index have finished and the others are pending, apart from the `exceptions`. */
  readonly nextGroup: number;
  readonly exceptions: readonly (readonly [index: number, state: WorkgroupState])[];
  readonly counts: Readonly<Record<WorkgroupState, number>>;
  readonly focus: { readonly group: number; readonly row: number; readonly lane: number };
}

export interface WaveRow {
  readonly waveId: number;
  readonly position: string;
  readonly state: 'ready' | 'waiting' | 'ended';
  /** `reduce.s:50` */
  readonly place: string;
  readonly instruction: string;
  readonly exec: readonly boolean[];
}

export interface MemoryChoice {
  readonly name: string;
  readonly expression: string;
}

export interface MemoryShape {
  /** An array, or an address from which to show the rest of its memory. */
  readonly expression: string;
  /** By default, its own. */
  readonly type?: MemoryType | undefined;
  /** Elements in a row. By default, as suits a table or an image. */
  readonly width?: number | undefined;
}

export interface MemoryLayout {
  readonly type: MemoryType;
  readonly length: number;
  readonly width: number;
  /** For DAP's `readMemory`. */
  readonly reference: string;
}

export interface MemoryTable extends MemoryLayout {
  readonly firstRow: number;
  readonly firstColumn: number;
  readonly rows: readonly (readonly Cell[])[];
}

/** A pixel for every `step`th element of every `step`th row. */
export interface MemoryImage extends MemoryLayout {
  readonly step: { readonly x: number; readonly y: number };
  readonly pixelsPerRow: number;
  /** In base64, four bytes each: red, green, blue and alpha. */
  readonly pixels: string;
  /** The values of black and of white, unless the image is in colour or has no finite value. */
  readonly range?: readonly [string, string];
}
