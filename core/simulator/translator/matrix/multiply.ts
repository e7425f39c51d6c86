/** Adds the product of two tables to a third, one tile of sums at a time, which stays in the host's registers. */
import { lengthAlong } from '../../../isa/semantics/matrix/layout';
import { isInteger, type MatrixProduct } from '../../../isa/semantics/matrix/product';
import { CHUNK_BYTES } from '../emit/workspace';
import type { Code } from '../wasm/code';
import { i32, v128 } from '../wasm/instructions';
import type { Local } from '../wasm/locals';
import { addToResult, multiplyAdd, scale } from './arithmetic';
import { advance, indicesTo, type RoutineContext, repeat } from './routine-context';
import { offsetIn, type Table, type Tables } from './tables';

/** Eight sums hide the latency of a multiply-add, and with their factors fill the registers of x86-64. */
const TILE_ROWS = 4;
const TILE_VECTORS = 2;

/** Of how many rows of B each pair of elements in a sparse A picks two. */
const SPARSE_GROUP = 4;

/** One vector of a tile's sums. */
interface Cell {
  /** From the tile's first row, and from its first column. */
  readonly row: number;
  readonly columnBytes: number;
  readonly sum: Local;
}

export function multiply(context: RoutineContext, product: MatrixProduct, tables: Tables): Code {
  return new Multiplier(context, product, tables).code();
}

class Multiplier {
  private readonly copies: number;
  private readonly rows: readonly number[];
  private readonly columnOffsets: readonly number[];
  private readonly cells: readonly Cell[];
  /** Offsets in the tables: of the tile's next terms, and of its sums. Indices lie like A. */
  private readonly inA: Local;
  private readonly inB: Local;
  private readonly inSums: Local;

  constructor(
    private readonly context: RoutineContext,
    private readonly product: MatrixProduct,
    private readonly tables: Tables,
  ) {
    const { locals } = context;
    this.copies = lengthAlong(product.a.layout, 'copy');
    // The rows of a sparse A share no rows of B, so each needs more registers.
    this.rows = indicesTo(product.indices ? TILE_ROWS / 2 : TILE_ROWS).map((row) => row * this.copies);
    const vectors = Math.min(TILE_VECTORS, tables.sums.strides.row / CHUNK_BYTES);
    this.columnOffsets = indicesTo(vectors).map((vector) => vector * CHUNK_BYTES);
    this.cells = this.rows.flatMap((row) =>
      this.columnOffsets.map((columnBytes) => ({ row, columnBytes, sum: locals.local('v128') })),
    );
    this.inA = locals.local('i32');
    this.inB = locals.local('i32');
    this.inSums = locals.local('i32');
  }

  code(): Code {
    const { context, product, tables, copies } = this;
    const { layout } = product.c;
    const tileRows = this.rows.length * copies;
    const tileBytes = this.columnOffsets.length * CHUNK_BYTES;
    // No instruction has both blocks and copies. Each copy starts one row further down the same sums.
    const sliceOfSums = copies > 1 ? { row: 1 } : { block: 1 };
    const sliceOfA = copies > 1 ? { copy: 1, row: 1 } : { block: 1 };
    return repeat(context, lengthAlong(layout, 'block') * copies, 1, (slice) =>
      repeat(context, lengthAlong(layout, 'row') / tileRows, tileRows, (row) =>
        repeat(context, tables.sums.strides.row / tileBytes, tileBytes, (columnBytes) => {
          const start = (table: Table, sliceBytes: number): Code =>
            i32.add(times(slice, sliceBytes), times(row, table.strides.row));
          return [
            this.inA.set(start(tables.a, offsetIn(tables.a, sliceOfA))),
            this.inB.set(i32.add(times(slice, tables.b.strides.block), columnBytes)),
            this.inSums.set(i32.add(start(tables.sums, offsetIn(tables.sums, sliceOfSums)), columnBytes)),
            this.tile(row, columnBytes),
          ];
        }),
      ),
    );
  }

  private tile(row: Code, columnBytes: Code): Code {
    const { context, product, tables } = this;
    const isChain = product.a.element.bits >= 32 && !isInteger(product.a.element);
    const offsetOf = (cell: Cell): number => tables.sums.address + offsetIn(tables.sums, cell) + cell.columnBytes;
    const previous = (cell: Cell): Code => v128.load(this.inSums.get, offsetOf(cell));
    return repeat(context, lengthAlong(product.a.layout, 'column') / product.termsPerSum, 1, (part) => [
      this.cells.map((cell) => cell.sum.set(isChain ? previous(cell) : v128.zero)),
      product.indices ? this.sparseTerms() : this.denseTerms(),
      product.scales ? this.applyScales(part, row, columnBytes) : [],
      this.cells.map((cell) => {
        const result = addToResult(context, product, previous(cell), cell.sum.get, isChain);
        return v128.store(this.inSums.get, offsetOf(cell), result);
      }),
    ]);
  }

  private denseTerms(): Code {
    const { context, product, tables } = this;
    const rowOfB = this.columnOffsets.map((offset) => ({ offset, vector: context.locals.local('v128') }));
    const vectors = rowOfB.map(({ vector }) => vector.get);
    return repeat(context, product.termsPerSum, 1, () => [
      rowOfB.map(({ offset, vector }) => vector.set(v128.load(this.inB.get, tables.b.address + offset))),
      this.rows.map((row) => this.addTerm(row, 0, vectors)),
      advance(this.inA, tables.a.strides.column),
      advance(this.inB, tables.b.strides.row),
    ]);
  }

  private sparseTerms(): Code {
    const { context, product, tables } = this;
    const picked = context.locals.local('i32');
    const vectors = this.columnOffsets.map((offset) => v128.load(picked.get, tables.b.address + offset));
    const term = (row: number, column: number): Code => {
      const index = i32.load(this.inA.get, tables.indices.address + offsetIn(tables.indices, { row, column }));
      return [
        picked.set(i32.add(this.inB.get, times(index, tables.b.strides.row))),
        this.addTerm(row, column, vectors),
      ];
    };
    return repeat(context, product.termsPerSum / 2, 1, () => [
      [0, 1].map((column) => this.rows.map((row) => term(row, column))),
      advance(this.inA, 2 * tables.a.strides.column),
      advance(this.inB, SPARSE_GROUP * tables.b.strides.row),
    ]);
  }

  /** Adds an element of A times a row of B to a row of the tile. */
  private addTerm(row: number, column: number, rowOfB: readonly Code[]): Code {
    const { context, product, tables } = this;
    const { element } = product.a;
    const factor = context.locals.local('v128');
    const loadSplat = element.bits === 64 ? v128.load64Splat : v128.load32Splat;
    return [
      factor.set(loadSplat(this.inA.get, tables.a.address + offsetIn(tables.a, { row, column }))),
      this.cells
        .filter((cell) => cell.row === row)
        .map(({ sum }, vector) => sum.set(multiplyAdd(context, element, factor.get, rowOfB[vector] ?? [], sum.get))),
    ];
  }

  private applyScales(part: Code, row: Code, columnBytes: Code): Code {
    const { scalesOfA, scalesOfB } = this.tables;
    const inScalesOfA = i32.add(times(part, scalesOfA.strides.column), times(row, scalesOfA.strides.row));
    const inScalesOfB = i32.add(times(part, scalesOfB.strides.row), columnBytes);
    return this.cells.map((cell) => {
      const ofA = v128.load32Splat(inScalesOfA, scalesOfA.address + offsetIn(scalesOfA, cell));
      const ofB = v128.load(inScalesOfB, scalesOfB.address + cell.columnBytes);
      return cell.sum.set(scale(this.context, cell.sum.get, ofA, ofB));
    });
  }
}

function times(value: Code, factor: number): Code {
  return i32.mul(value, i32.const(factor));
}
