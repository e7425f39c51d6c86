/** What the debugger and its front end say to each other. It is all plain data, since it crosses threads. */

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
