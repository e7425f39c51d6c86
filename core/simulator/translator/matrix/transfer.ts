/** Moves a matrix between its registers and its table, four lanes at a time. */
import { itemCount, laneCount, positionOf } from '../../../isa/semantics/matrix/layout';
import type { MatrixOperand } from '../../../isa/semantics/matrix/product';
import { CHUNK_BYTES, CHUNK_LANES } from '../emit/workspace';
import type { Code } from '../wasm/code';
import { i32, i32x4, v128 } from '../wasm/instructions';
import { flush, narrow, shiftLeft, shiftRight, widen } from './elements';
import { indicesTo, type RoutineContext, repeat, splat } from './routine-context';
import { offsetIn, type Table } from './tables';

/** An operand, the address of its first register or word, and its table. */
export interface Transfer {
  readonly operand: MatrixOperand;
  readonly address: Code;
  readonly table: Table;
}

/** Four lanes of a transfer. */
interface Chunk {
  readonly registers: Code;
  loadItem(item: number, offset?: number): Code;
  storeItem(item: number, value: Code, offset?: number): Code;
}

/** `finish` is applied to each vector of elements on its way into the table. */
export function unpack(context: RoutineContext, transfer: Transfer, finish = (value: Code): Code => value): Code {
  const { operand } = transfer;
  const items = indicesTo(itemCount(operand.layout));
  return forEachChunk(context, transfer, (chunk) => {
    const word = (register: number): Code => readRegister(context, operand, chunk, register);
    return items.map((item) => {
      if (operand.element.bits === 64) {
        const pairs = (lanes: number[]): Code => i32x4.shuffle(word(2 * item), word(2 * item + 1), lanes);
        return [chunk.storeItem(item, pairs([0, 4, 1, 5])), chunk.storeItem(item, pairs([2, 6, 3, 7]), CHUNK_BYTES)];
      }
      const value = widen(context, operand.element, itemAtTop(operand, item, word));
      return chunk.storeItem(item, finish(operand.flushes ? flush(context, operand.element, value) : value));
    });
  });
}

export function pack(context: RoutineContext, transfer: Transfer): Code {
  const { layout, itemBits } = transfer.operand;
  const registers = indicesTo((itemCount(layout) * itemBits) / 32);
  return forEachChunk(context, transfer, (chunk) =>
    registers.map((register) => {
      const value = packedRegister(context, transfer.operand, chunk, register);
      return v128.store(chunk.registers, register * context.workspace.arrayBytes, value);
    }),
  );
}

function packedRegister(context: RoutineContext, operand: MatrixOperand, chunk: Chunk, register: number): Code {
  const { element, firstBit, itemBits } = operand;
  if (element.bits === 64) {
    const lanes = [0, 2, 4, 6].map((lane) => lane + (register & 1));
    return i32x4.shuffle(chunk.loadItem(register >> 1), chunk.loadItem(register >> 1, CHUNK_BYTES), lanes);
  }
  const itemsPerRegister = 32 / itemBits;
  const parts = indicesTo(itemsPerRegister).map((position) => {
    const value = chunk.loadItem(register * itemsPerRegister + position);
    const bits = narrow(context, element, operand.flushes ? flush(context, element, value) : value);
    return shiftLeft(bits, firstBit + position * itemBits);
  });
  if (element.bits < itemBits) {
    const replaced = splat(context, (2 ** element.bits - 1) << firstBit);
    parts.push(v128.andNot(readRegister(context, operand, chunk, register), replaced));
  }
  return parts.reduce((word, part) => v128.or(word, part));
}

function forEachChunk(context: RoutineContext, transfer: Transfer, body: (chunk: Chunk) => Code): Code {
  const { operand, address, table } = transfer;
  const { layout, source, broadcast = { mask: -1, offset: 0 } } = operand;
  // For each chunk, two words: where it is in a register, and where its first item is in the table.
  const places = indicesTo(laneCount(layout) / CHUNK_LANES).map((chunk) => {
    const lane = chunk * CHUNK_LANES;
    const sourceLane = ((lane & broadcast.mask) + broadcast.offset) % 64;
    return [
      source.kind === 'vector' ? sourceLane * 4 : 0,
      table.address + offsetIn(table, positionOf(layout, lane, 0)),
    ];
  });
  const placesAddress = context.workspace.constant(places.flat());
  const registers = context.locals.local('i32');
  const items = context.locals.local('i32');
  const offsetOf = (item: number): number => offsetIn(table, positionOf(layout, 0, item));
  return repeat(context, places.length, 8, (place) => [
    registers.set(i32.add(address, i32.load(place, placesAddress))),
    items.set(i32.load(place, placesAddress + 4)),
    body({
      registers: registers.get,
      loadItem: (item, offset = 0) => v128.load(items.get, offsetOf(item) + offset),
      storeItem: (item, value, offset = 0) => v128.store(items.get, offsetOf(item) + offset, value),
    }),
  ]);
}

function readRegister(context: RoutineContext, operand: MatrixOperand, chunk: Chunk, register: number): Code {
  const { source, element, clearedBits, flippedBits } = operand;
  let word =
    source.kind === 'vector'
      ? v128.load(chunk.registers, register * context.workspace.arrayBytes)
      : v128.load32Splat(chunk.registers, source.kind === 'constant' ? (register % 2) * 4 : 0);
  if (element.bits === 64 && register % 2 === 0) return word;
  if (clearedBits) word = v128.andNot(word, splat(context, clearedBits));
  return flippedBits ? v128.xor(word, splat(context, flippedBits)) : word;
}

/** An item in the highest bits of a word. One of six bits may straddle two registers. */
function itemAtTop(
  { element, firstBit, itemBits }: MatrixOperand,
  item: number,
  word: (register: number) => Code,
): Code {
  const start = firstBit + item * itemBits;
  const register = start >> 5;
  const end = (start & 31) + element.bits;
  if (end <= 32) return shiftLeft(word(register), 32 - end);
  return v128.or(shiftLeft(word(register + 1), 64 - end), shiftRight(word(register), end - 32));
}
