/** The matrices of one product as plain arrays in the workspace, between unpacking and packing. */
import { type Axis, lengthAlong, type Position } from '../../../isa/semantics/matrix/layout';
import type { MatrixOperand, MatrixProduct } from '../../../isa/semantics/matrix/product';
import type { Workspace } from '../emit/workspace';

export interface Table {
  readonly address: number;
  /** The bytes from one element to the next along each axis. */
  readonly strides: Readonly<Record<Axis, number>>;
}

export interface Tables {
  readonly a: Table;
  readonly b: Table;
  /** C at first, and D in the end. */
  readonly sums: Table;
  readonly indices: Table;
  readonly scalesOfA: Table;
  readonly scalesOfB: Table;
}

/** The largest matrix has 32 registers of 64 lanes. */
const TABLE_BYTES = 32 * 64 * 4;

/** Keeps the tables from competing for the same cache sets. */
const TABLE_GAP = 5 * 64;

/** The tables lie in the temporaries, which are free since a product ends its block. */
export function tablesFor({ a, b, c, scales }: MatrixProduct, workspace: Workspace): Tables {
  const table = (position: number, operand: MatrixOperand): Table => ({
    address: workspace.temporary(0) + position * (TABLE_BYTES + TABLE_GAP),
    strides: stridesOf(operand),
  });
  return {
    a: table(0, a),
    b: table(1, b),
    sums: table(2, c),
    indices: table(3, a),
    scalesOfA: table(4, scales?.a ?? a),
    scalesOfB: table(5, scales?.b ?? b),
  };
}

export function offsetIn({ strides }: Table, { block = 0, row = 0, column = 0, copy = 0 }: Partial<Position>): number {
  return block * strides.block + row * strides.row + column * strides.column + copy * strides.copy;
}

/** What neighbouring lanes hold stays side by side, so that four lanes move as one vector. */
function stridesOf({ layout, element }: MatrixOperand): Table['strides'] {
  const bytes = element.bits === 64 ? 8 : 4;
  const rows = lengthAlong(layout, 'row');
  const columns = lengthAlong(layout, 'column');
  const whole = rows * columns * bytes;
  return layout.lane[0]?.axis === 'row'
    ? { row: bytes, column: rows * bytes, block: whole, copy: whole }
    : { row: columns * bytes, column: bytes, block: whole, copy: whole };
}
