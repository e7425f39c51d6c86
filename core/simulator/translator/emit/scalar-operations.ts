/** Each primitive as scalar WebAssembly. Bools are i32 values of 0 or 1. */
import type { PrimitiveType } from '../../../isa/semantics/primitive';
import { argument, isFloat, isWide, type Node } from '../graph/node';
import type { Code, ValueType } from '../wasm/code';
import { call, select } from '../wasm/control';
import { f32, f32x4, f64, f64x2, type Instruction, i32, i64 } from '../wasm/instructions';
import type { ModuleContext } from './context';
import { fusedMultiplyAdd32, fusedMultiplyAdd64 } from './exact-fma';

export const valueTypeOf = (type: PrimitiveType): ValueType => (type === 'bool' ? 'i32' : type);

export function scalarConstant(node: Node): Code {
  return fromBits(node.type, isWide(node) ? i64.const(node.bits) : i32.const(Number(node.bits)));
}

/** An integer's bits as a value of any type of the same width. */
export function fromBits(type: PrimitiveType, bits: Code): Code {
  return isFloat(type) ? { f32, f64 }[type].reinterpret(bits) : bits;
}

export const pair = (low: Code, high: Code): Code =>
  i64.or(i64.extendU(low), i64.shl(i64.extendU(high), i64.const(32n)));

export const highWord = (value: Code): Code => i32.wrap(i64.shrU(value, i64.const(32n)));

type Instructions = Partial<Record<Node['op'], Instruction>>;

const INSTRUCTIONS: Record<PrimitiveType, Instructions> = {
  bool: { and: i32.and, or: i32.or, xor: i32.xor, eq: i32.eq, ne: i32.ne, not: i32.eqz },
  i32: {
    ...i32,
    not: (a) => i32.xor(a, i32.const(-1)),
    minU: (a, b) => select(i32.ltU(a, b), a, b),
    minS: (a, b) => select(i32.ltS(a, b), a, b),
    maxU: (a, b) => select(i32.ltU(a, b), b, a),
    maxS: (a, b) => select(i32.ltS(a, b), b, a),
    bitcast: f32.reinterpret,
    pair,
    mulWideU: (a, b) => i64.mul(i64.extendU(a), i64.extendU(b)),
    mulWideS: (a, b) => i64.mul(i64.extendS(a), i64.extendS(b)),
  },
  i64: {
    ...i64,
    not: (a) => i64.xor(a, i64.const(-1n)),
    shl: (a, count) => i64.shl(a, i64.extendU(count)),
    shrU: (a, count) => i64.shrU(a, i64.extendU(count)),
    shrS: (a, count) => i64.shrS(a, i64.extendU(count)),
    bitcast: f64.reinterpret,
    low: i32.wrap,
    high: highWord,
  },
  f32: { ...f32, bitcast: i32.reinterpret, toIntS: i32.truncSatF32S, toIntU: i32.truncSatF32U, convert: f64.convert },
  f64: { ...f64, bitcast: i64.reinterpret, toIntS: i32.truncSatF64S, toIntU: i32.truncSatF64U, convert: f32.convert },
};

/** `node`'s operation on `args`, which may each be evaluated more than once. */
export function scalarOperation(context: ModuleContext, node: Node, args: readonly Code[]): Code {
  const { op, type, compute } = node;
  if (compute) {
    const parameters = node.args.map((arg) => valueTypeOf(arg.type));
    return call(context.module.import(compute, parameters, [valueTypeOf(type)]), args);
  }
  const [condition = [], whenTrue = [], whenFalse = []] = args;
  if (op === 'select') return select(condition, whenTrue, whenFalse);
  if (isFloat(type) && op === 'fma') return multiplyAdd(context, type, args);
  // The instruction goes by the argument's type, except where only the result tells two apart.
  const instruction = INSTRUCTIONS[op === 'fromIntS' || op === 'fromIntU' ? type : argument(node, 0).type][op];
  if (!instruction) throw new Error(`there is no ${op} of ${argument(node, 0).type}`);
  return instruction(...args);
}

function multiplyAdd(context: ModuleContext, type: 'f32' | 'f64', args: readonly Code[]): Code {
  if (context.isRelaxed) {
    const shape = type === 'f32' ? f32x4 : f64x2;
    return shape.extractLane(shape.fma(...args.map((arg) => shape.splat(arg))), 0);
  }
  const exact = type === 'f32' ? fusedMultiplyAdd32 : fusedMultiplyAdd64;
  return call(context.module.import(exact, [type, type, type], [type]), args);
}
