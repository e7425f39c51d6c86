/** The operands of a matrix instruction, gathered from the lanes into rows and columns. */
import { printRegister } from '../../isa/register-names';
import { effectsOf } from '../../isa/semantics/effects';
import { itemCount, laneCount, lengthAlong, positionOf } from '../../isa/semantics/matrix/layout';
import {
  type ElementFormat,
  isInteger,
  type MatrixOperand,
  type MatrixProduct,
} from '../../isa/semantics/matrix/product';
import { neutralContext } from '../../isa/semantics/step';
import type { WaveScope } from '../inspection/wave-scope';
import type { Code } from '../program/code';
import { cellOf, plainElement, type Reading, rangeOf, read, readSmallFloat } from './elements';
import type { Baseline } from './lane-values';
import type { Matrix, MatrixCell } from './model';

type WordReader = (register: number, lane: number) => number;

/** A result is looked at after the instruction, and often after the waits that follow it. */
const INSTRUCTIONS_BACK = 8;
const MATRIX_MNEMONIC = /^v_(s?mfma|s?wmma)/;
const MFMA_LANES = 64;

/** The matrix instruction at `pc`, or else one just before it. */
export function findProduct(code: Code, pc: number): { pc: number; product: MatrixProduct } | undefined {
  const here = code.indexAt(pc);
  const line = code.lines
    .slice(Math.max(0, here - INSTRUCTIONS_BACK), here + 1)
    .findLast(({ instruction }) => instruction && MATRIX_MNEMONIC.test(instruction.mnemonic));
  const [effect] = line?.instruction ? effectsOf(line.instruction, neutralContext(code.machine)) : [];
  return line && effect?.kind === 'matrixProduct' ? { pc: line.pc, product: effect } : undefined;
}

export function matricesOf(product: MatrixProduct, scope: WaveScope, baseline: Baseline | undefined): Matrix[] {
  const a = matrixOf('A', product.a, scope, baseline);
  return [
    product.indices ? { ...a, description: `${a.description}, sparse: two of every four columns` } : a,
    matrixOf('B', product.b, scope, baseline),
    matrixOf('C', product.c, scope, baseline),
    matrixOf('D', product.d, scope, baseline),
  ];
}

function matrixOf(name: Matrix['name'], operand: MatrixOperand, scope: WaveScope, baseline?: Baseline): Matrix {
  const { layout, element, source, broadcast, firstBit, itemBits } = operand;
  const { waveSize, target } = scope.debuggee.code.machine;
  const current: WordReader = (register, lane) => scope.wave.vectors[register * waveSize + lane] ?? 0;
  const nameOf = (offset: number, count: number): string => {
    if (source.kind === 'constant') return 'a constant';
    const part = source.kind === 'vector' ? { index: source.index + offset, count } : { index: source.index, count: 1 };
    return printRegister({ kind: source.kind, ...part }, target);
  };

  const [blocks, height] = [lengthAlong(layout, 'block'), lengthAlong(layout, 'row')];
  const found = Array.from({ length: blocks * height }, (): (Reading & Omit<MatrixCell, 'text'>)[] => []);
  for (let place = 0; place < laneCount(layout); place++) {
    const lane = broadcast ? ((place & broadcast.mask) + broadcast.offset) % MFMA_LANES : place;
    for (let item = 0; item < itemCount(layout); item++) {
      const { block, row, column, copy } = positionOf(layout, place, item);
      const cells = found[block * height + row];
      if (copy !== 0 || !cells) continue;
      const start = firstBit + item * itemBits;
      const bitsFrom = (vectorWord: WordReader): bigint => bitsOf(operand, start, lane, vectorWord, scope);
      const bits = bitsFrom(current);
      const isChanged = baseline && bits !== bitsFrom((register) => baseline.vectorWord(register, lane));
      const part = element.bits < 32 ? ` bits ${(start % 32) + element.bits - 1}:${start % 32}` : '';
      const home = nameOf(start >> 5, Math.ceil(element.bits / 32)) + part;
      cells[column] = { ...readElement(bits, element), lane, home, isChanged };
    }
  }

  const range = rangeOf(found.flat().map(({ value }) => value));
  const registers = nameOf(0, Math.ceil((itemCount(layout) * itemBits) / 32));
  const shape = `${blocks > 1 ? `${blocks} blocks of ` : ''}${height}×${lengthAlong(layout, 'column')}`;
  return {
    name,
    description: `${registers}, ${shape} ${element.name}`,
    rowsPerBlock: height,
    rows: found.map((row) =>
      row.map(({ lane, home, isChanged, ...reading }) => ({ ...cellOf(reading, range), lane, home, isChanged })),
    ),
  };
}

/** An element may straddle two registers. */
function bitsOf(operand: MatrixOperand, start: number, lane: number, vectorWord: WordReader, scope: WaveScope): bigint {
  const { source, element } = operand;
  const wordAt = (offset: number): bigint => {
    if (source.kind === 'constant') return BigInt((source.words[offset % 2] ?? 0) >>> 0);
    if (source.kind === 'vector') return BigInt(vectorWord(source.index + offset, lane));
    return BigInt(scope.wave.scalars[source.index + (element.bits === 64 ? offset % 2 : 0)] ?? 0);
  };
  const pair = wordAt(start >> 5) | (wordAt((start >> 5) + 1) << 32n);
  return BigInt.asUintN(element.bits, pair >> BigInt(start % 32));
}

function readElement(bits: bigint, element: ElementFormat): Reading {
  if (isInteger(element)) {
    const value = Number(element.isSigned ? BigInt.asIntN(element.bits, bits) : bits);
    return { text: String(value), value };
  }
  if ('specials' in element) return readSmallFloat(Number(bits), element);
  return read(plainElement(element.name), new Uint8Array(BigUint64Array.of(bits).buffer));
}
