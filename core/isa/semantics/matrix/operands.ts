/** What MFMA and WMMA instructions have in common in reading their operands. */
import { inlineFloatBits } from '../../constants';
import type { OperandRole } from '../../instruction';
import type { Step } from '../step';
import { BRAIN, DOUBLE, HALF, SINGLE } from '../values/float-format';
import { SMALL_FORMAT_NAMES, smallFormat } from '../values/small-floats';
import { itemCount, type Layout } from './layout';
import type { ElementFormat, IntegerFormat, MatrixOperand, MatrixSource } from './product';

/** What the name of a matrix instruction says. */
export interface Form {
  /** M and N. */
  readonly side: number;
  /** K, counting the zeros of a sparse A. */
  readonly depth: number;
  readonly a: string;
  readonly b: string;
  readonly result: string;
  readonly isSparse: boolean;
}

const INDEX: IntegerFormat = { name: 'u2', bits: 2, isSigned: false };

/** Takes `iu8` and `iu4` for signed. */
export function elementNamed({ context }: Step, name: string): ElementFormat {
  const small = SMALL_FORMAT_NAMES.find((candidate) => candidate === name);
  if (small !== undefined) return smallFormat(small, context.target);
  const wide = [HALF, BRAIN, SINGLE, DOUBLE].find((format) => format.name === name.replace('x', ''));
  return wide ?? integerFormat(Number(name.replace(/\D+/, '')), true);
}

export function integerFormat(bits: number, isSigned: boolean): IntegerFormat {
  return { name: `${isSigned ? 'i' : 'u'}${bits}`, bits, isSigned };
}

export function matrixOperand(step: Step, role: OperandRole, layout: Layout, element: ElementFormat): MatrixOperand {
  return { source: sourceOf(step, role, element), layout, element, firstBit: 0, itemBits: element.bits };
}

/** The indices lie like the elements of A. Where a register has room for several sets, `set` picks one. */
export function sparseIndices(step: Step, a: MatrixOperand, set: number): MatrixOperand {
  const firstBit = (set * itemCount(a.layout) * INDEX.bits) % 32;
  return { ...matrixOperand(step, 'src2', a.layout, INDEX), firstBit };
}

/** A constant stands for every element. */
function sourceOf(step: Step, role: OperandRole, element: ElementFormat): MatrixSource {
  const { value } = step.operand(role);
  if (value.kind === 'vector' || value.kind === 'scalar') return { kind: value.kind, index: value.index };
  const type = element === HALF || element === BRAIN || element === DOUBLE ? element.name : 'f32';
  const integer = value.kind === 'inlineInteger' ? value.value : 0;
  const bits = BigInt(value.kind === 'inlineFloat' ? inlineFloatBits(value.value, type) : integer);
  const [low, high] = [Number(BigInt.asUintN(32, bits)), Number(BigInt.asUintN(32, bits >> 32n))];
  const word = element.bits === 16 ? (low & 0xffff) * 0x1_0001 : low;
  return { kind: 'constant', words: [word, element.bits === 64 ? high : word] };
}
