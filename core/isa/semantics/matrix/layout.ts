/**
 * Where the elements of a matrix lie in a wave's registers.
 *
 * A lane's registers hold a row of *items*, packed from the lowest bit of the first register. In every
 * layout, each bit of the lane number and of the item number moves a fixed distance along one axis.
 */
import type { WaveSize } from '../../target';

/** Blocks are separate matrices. Copies are meant to hold the same values. */
export type Axis = 'block' | 'row' | 'column' | 'copy';

export type Position = Record<Axis, number>;

export interface Layout {
  /** What each bit of the lane number stands for, lowest first. Lanes that need more bits hold nothing. */
  readonly lane: readonly Stride[];
  readonly item: readonly Stride[];
}

export interface Stride {
  readonly axis: Axis;
  readonly distance: number;
}

export interface Shape {
  readonly blocks: number;
  readonly rows: number;
  readonly columns: number;
}

/** The rows and columns of every WMMA result, and the lanes that one row of it fills. */
const WMMA_SIDE = 16;

export function positionOf(layout: Layout, lane: number, item: number): Position {
  const position = { block: 0, row: 0, column: 0, copy: 0 };
  const advance = (strides: readonly Stride[], number: number): void => {
    for (const [bit, { axis, distance }] of strides.entries()) position[axis] += ((number >> bit) & 1) * distance;
  };
  advance(layout.lane, lane);
  advance(layout.item, item);
  return position;
}

export function lengthAlong(layout: Layout, axis: Axis): number {
  return 2 ** [...layout.lane, ...layout.item].filter((stride) => stride.axis === axis).length;
}

export function itemCount(layout: Layout): number {
  return 2 ** layout.item.length;
}

export function laneCount(layout: Layout): number {
  return 2 ** layout.lane.length;
}

/** The layouts of factors are given for A. Those of B are their transposes. */
export function transposed(layout: Layout): Layout {
  const swap = ({ axis, distance }: Stride): Stride => {
    if (axis === 'row') return { axis: 'column', distance };
    return { axis: axis === 'column' ? 'row' : axis, distance };
  };
  return { lane: layout.lane.map(swap), item: layout.item.map(swap) };
}

/** A lane holds part of one row, in runs of at most 128 bits, or 32 elements if they are narrower than a byte. */
export function mfmaFactor(shape: Shape, elementBits: number): Layout {
  return factor(shape, 64, elementBits < 8 ? 32 : 128 / elementBits);
}

/** A lane holds part of one column, in runs of four rows, or of one for f64. */
export function mfmaResult({ blocks, rows, columns }: Shape, elementBits: number): Layout {
  const run = elementBits === 64 ? 1 : 4;
  const groups = 64 / columns;
  const rowsAcross = Math.min(groups, rows / run);
  const blocksAcross = groups / rowsAcross;
  return {
    lane: [...along('column', columns), ...along('block', blocksAcross), ...along('row', rowsAcross, run)],
    item: [
      ...along('row', run),
      ...along('row', rows / (run * rowsAcross), run * rowsAcross),
      ...along('block', blocks / blocksAcross, blocksAcross),
    ],
  };
}

/** A lane holds one whole row, and every 16 lanes hold the matrix again. */
export function rdna3Factor(waveSize: WaveSize): Layout {
  return {
    lane: [...along('row', WMMA_SIDE), ...along('copy', waveSize / WMMA_SIDE)],
    item: along('column', WMMA_SIDE),
  };
}

/** The groups of 16 lanes take the rows in turn. */
export function rdna3Result(waveSize: WaveSize): Layout {
  const groups = waveSize / WMMA_SIDE;
  return {
    lane: [...along('column', WMMA_SIDE), ...along('row', groups)],
    item: along('row', WMMA_SIDE / groups, groups),
  };
}

/** Two lanes share a row. They take 16-bit elements by quarters of the row, and others by halves. */
export function rdna4Factor(columns: number, elementBits: number, waveSize: WaveSize): Layout {
  const layout = factor({ blocks: 1, rows: WMMA_SIDE, columns }, 32, columns / (elementBits === 16 ? 4 : 2));
  return itemCount(layout) * elementBits > 32 ? spread(layout, waveSize) : layout;
}

/** Two lanes share a column, a half each. */
export function rdna4Result(waveSize: WaveSize): Layout {
  const half = WMMA_SIDE / 2;
  return spread(
    { lane: [...along('column', WMMA_SIDE), ...along('row', 2, half)], item: along('row', half) },
    waveSize,
  );
}

/** Lanes go through the rows, then the blocks, and then take runs of columns in turn. */
function factor({ blocks, rows, columns }: Shape, lanes: number, longestRun: number): Layout {
  const groups = lanes / (rows * blocks);
  const run = Math.min(longestRun, columns / groups);
  return {
    lane: [...along('row', rows), ...along('block', blocks), ...along('column', groups, run)],
    item: [...along('column', run), ...along('column', columns / (run * groups), run * groups)],
  };
}

/** In wave64, lanes 32 to 63 hold what would be the second half of the registers. */
function spread(layout: Layout, waveSize: WaveSize): Layout {
  if (waveSize === 32) return layout;
  return { lane: [...layout.lane, ...layout.item.slice(-1)], item: layout.item.slice(0, -1) };
}

/** The bits of a number that counts `count` places along an axis, `distance` apart. */
function along(axis: Axis, count: number, distance = 1): Stride[] {
  return Array.from({ length: Math.log2(count) }, (_, bit) => ({ axis, distance: distance << bit }));
}
