/** What primitives and effects mean, written as plainly as possible: the oracle for the translator. */
import type { Effect } from '../../core/isa/semantics/effect';
import type { Primitive, PrimitiveType } from '../../core/isa/semantics/primitive';

export interface State {
  waveSize: number;
  scalars: Uint32Array;
  vectors: Uint32Array;
  lds: Uint8Array;
}

const WIDTHS = { bool: 1, i32: 32, f32: 32, i64: 64, f64: 64 };
const view = new DataView(new ArrayBuffer(8));

function toFloat(type: PrimitiveType, bits: bigint) {
  view.setBigUint64(0, bits, true);
  return type === 'f32' ? view.getFloat32(0, true) : view.getFloat64(0, true);
}

export function floatBits(type: PrimitiveType, value: number) {
  if (type === 'f32') view.setFloat32(0, value, true);
  else view.setFloat64(0, value, true);
  return BigInt.asUintN(WIDTHS[type], view.getBigUint64(0, true));
}

const saturate = (x: number, low: number, high: number) => BigInt(Math.min(Math.max(Math.trunc(x || 0), low), high));
const roundToEven = (x: number) => (Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x));

const FLOAT_OPERATIONS = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: (a, b) => a * b,
  div: (a, b) => a / b,
  sqrt: Math.sqrt,
  neg: (a) => -a,
  abs: Math.abs,
  min: Math.min,
  max: Math.max,
  floor: Math.floor,
  ceil: Math.ceil,
  trunc: Math.trunc,
  nearest: roundToEven,
  convert: (a) => a,
  eq: (a, b) => a === b,
  ne: (a, b) => a !== b,
  lt: (a, b) => a < b,
  le: (a, b) => a <= b,
  toIntS: (a) => saturate(a, -(2 ** 31), 2 ** 31 - 1),
  toIntU: (a) => saturate(a, 0, 2 ** 32 - 1),
};

function integerOperation(op: string, width: number, a: bigint, b: bigint) {
  const signed = (x: bigint) => BigInt.asIntN(width, x);
  const count = b % BigInt(width);
  const digits = a.toString(2).padStart(width, '0');
  const operations = {
    add: () => a + b,
    sub: () => a - b,
    mul: () => a * b,
    and: () => a & b,
    or: () => a | b,
    xor: () => a ^ b,
    not: () => ~a,
    shl: () => a << count,
    shrU: () => a >> count,
    shrS: () => signed(a) >> count,
    eq: () => a === b,
    ne: () => a !== b,
    ltU: () => a < b,
    leU: () => a <= b,
    ltS: () => signed(a) < signed(b),
    leS: () => signed(a) <= signed(b),
    minU: () => (a < b ? a : b),
    maxU: () => (a > b ? a : b),
    minS: () => (signed(a) < signed(b) ? a : b),
    maxS: () => (signed(a) > signed(b) ? a : b),
    clz: () => BigInt(`${digits}1`.indexOf('1')),
    ctz: () => BigInt(width - `1${digits}`.lastIndexOf('1')),
    popcount: () => BigInt(digits.replaceAll('0', '').length),
    pair: () => a | (b << 32n),
    low: () => a,
    high: () => a >> 32n,
    mulWideU: () => a * b,
    mulWideS: () => signed(a) * signed(b),
    fromIntU: () => Number(a),
    fromIntS: () => Number(signed(a)),
  };
  return operations[op]();
}

/** Runs one instruction. Memory accesses are all taken to be in the LDS. */
export function execute(effects: readonly Effect[], state: State) {
  const before = structuredClone(state);
  const lanes = Array.from({ length: state.waveSize }, (_, lane) => lane);
  const loaded: bigint[][][] = [];

  function compute(node, lane: number, variables: bigint[]): bigint | number | boolean {
    const arg = (position: number, inLane = lane) => evaluate(node.args[position], inLane, variables);
    const special = {
      constant: () => node.bits,
      variable: () => variables[node.index],
      loaded: () => loaded[node.effect][lane][node.word],
      scalar: () => BigInt(before.scalars[Number(arg(0))]),
      vector: () => BigInt(before.vectors[Number(arg(0)) * state.waveSize + lane]),
      laneId: () => BigInt(lane),
      laneBit: () => arg(0) >> BigInt(lane),
      ballot: () => lanes.reduce((mask, other) => mask | (arg(0, other) << BigInt(other)), 0n),
      fromLane: () => arg(0, Number(arg(1)) % state.waveSize),
      select: () => (arg(0) ? arg(1) : arg(2)),
      bitcast: () => arg(0),
      host: () => BigInt(node.compute(Number(BigInt.asIntN(32, arg(0))))),
    }[node.op];
    if (special) return special();
    const { type } = node.args[0];
    const args = node.args.map((_, position: number) => arg(position));
    if (type === 'f32' || type === 'f64') return FLOAT_OPERATIONS[node.op](...args.map((bits) => toFloat(type, bits)));
    return integerOperation(node.op, WIDTHS[type], args[0], args[1] ?? 0n);
  }

  const ballots = new Map<Primitive, bigint>();
  function evaluate(node: Primitive, lane: number, variables: bigint[] = []): bigint {
    const result = ballots.get(node) ?? compute(node, lane, variables);
    if (typeof result === 'number') return floatBits(node.type, result);
    if (node.op === 'ballot') ballots.set(node, BigInt(result));
    return BigInt.asUintN(WIDTHS[node.type], BigInt(result));
  }

  function access(effect, lane: number) {
    const address = Number(evaluate(effect.address, lane));
    const isInRange = address + effect.bytes <= state.lds.length;
    const bytes = isInRange ? state.lds.subarray(address, address + effect.bytes) : new Uint8Array(effect.bytes);
    const old = bytes.reduceRight((value, byte) => (value << 8n) | BigInt(byte), 0n);
    let next = old;
    if (effect.kind === 'store')
      next = effect.words.reduceRight((all, word) => (all << 32n) | evaluate(word, lane), 0n);
    if (effect.kind === 'atomic') {
      next = evaluate(effect.update, lane, [old, ...effect.operands.map((operand) => evaluate(operand, lane))]);
    }
    bytes.set(bytes.map((_, byte) => Number((next >> BigInt(8 * byte)) & 0xffn)));
    return [0n, 32n, 64n, 96n].map((shift) => BigInt.asUintN(32, old >> shift));
  }

  for (const [position, effect] of effects.entries()) {
    if (effect.kind === 'writeScalar')
      state.scalars[Number(evaluate(effect.index, 0))] = Number(evaluate(effect.value, 0));
    if (!('when' in effect) || !effect.when) continue;
    loaded[position] = [];
    for (const lane of lanes.filter((each) => evaluate(effect.when, each))) {
      if (effect.kind === 'writeVector') {
        state.vectors[Number(evaluate(effect.index, 0)) * state.waveSize + lane] = Number(evaluate(effect.value, lane));
      } else loaded[position][lane] = access(effect, lane);
    }
  }
}
