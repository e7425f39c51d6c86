/**
 * A matrix product is a call of a function that serves all products of its kind: it unpacks the
 * operands into tables, multiplies those, and packs the result.
 */
import { isInteger, type MatrixOperand, type MatrixProduct } from '../../../isa/semantics/matrix/product';
import { WaveField } from '../../layout';
import type { ModuleContext } from '../emit/context';
import type { Code } from '../wasm/code';
import { call } from '../wasm/control';
import { f32x4, i32 } from '../wasm/instructions';
import { multiply } from './multiply';
import type { RoutineContext } from './routine-context';
import { type Table, tablesFor } from './tables';
import { pack, type Transfer, unpack } from './transfer';

export function emitMatrixProduct(context: ModuleContext, wave: Code, product: MatrixProduct): Code {
  // Products are of one kind if they differ only in their registers.
  const kind = JSON.stringify(product, (key, value: unknown) => (key === 'index' ? undefined : value));
  const routine = context.routines.callee(context.module, kind, [], (locals, module) =>
    routineFor({ ...context, module, locals }, product),
  );
  return call(routine, ...operandsOf(product).map((operand) => addressOf(context, wave, operand)));
}

/** In the order of the routine's parameters. */
function operandsOf({ a, b, c, d, indices, scales }: MatrixProduct): MatrixOperand[] {
  return [a, b, c, d, indices, scales?.a, scales?.b].filter((operand) => operand !== undefined);
}

function addressOf({ workspace }: ModuleContext, wave: Code, { source }: MatrixOperand): Code {
  switch (source.kind) {
    case 'vector':
      return i32.add(wave, i32.const(WaveField.vectors + source.index * workspace.arrayBytes));
    case 'scalar':
      return i32.add(wave, i32.const(WaveField.scalars + source.index * 4));
    case 'constant':
      // A whole vector keeps the constants after it aligned.
      return i32.const(workspace.constant([...source.words, ...source.words]));
  }
}

function routineFor(context: RoutineContext, product: MatrixProduct): Code {
  const { a, b, c, d, indices, scales } = product;
  const operands = operandsOf(product);
  const parameters = operands.map(() => context.locals.parameter('i32').get);
  const transfer = (operand: MatrixOperand, table: Table): Transfer => {
    return { operand, table, address: parameters[operands.indexOf(operand)] ?? [] };
  };
  const tables = tablesFor(product, context.workspace);
  const toFloat = isInteger(a.element) ? f32x4.fromIntS : undefined;
  return [
    unpack(context, transfer(a, tables.a), toFloat),
    unpack(context, transfer(b, tables.b), toFloat),
    unpack(context, transfer(c, tables.sums)),
    indices ? unpack(context, transfer(indices, tables.indices)) : [],
    scales ? unpack(context, transfer(scales.a, tables.scalesOfA)) : [],
    scales ? unpack(context, transfer(scales.b, tables.scalesOfB)) : [],
    multiply(context, product, tables),
    pack(context, transfer(d, tables.sums)),
  ];
}
