/** Random instructions, given straight as effects, so that every primitive meets every other. */
import fc from 'fast-check';
import { Scalar } from '../../core/isa/registers';
import type { Effect } from '../../core/isa/semantics/effect';
import type { Primitive } from '../../core/isa/semantics/primitive';
import { floatBits } from './reference';

export const REGISTERS = 8;
export const LDS_BYTES = 1024;

const op = (name: string, type: string, ...args: Primitive[]) => ({ op: name, type, args }) as Primitive;
const constant = (type: string, bits: bigint) => ({ op: 'constant', type, bits }) as Primitive;
const int = (value: number) => constant('i32', BigInt(value >>> 0));
const scalar = (index: number) => op('scalar', 'i32', int(index));
const triple = (x: number) => Math.imul(x, 3);

export function randomProgram(seed: number, waveSize: number, length: number): Effect[][] {
  const numbers = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: length * 400 });
  const below = (limit: number) => (numbers.pop() ?? 0) % limit;
  const pick = <T>(...choices: T[]) => choices[below(choices.length)];
  const maskType = waveSize === 32 ? 'i32' : 'i64';
  const mask = (index: number) =>
    waveSize === 32 ? scalar(index) : op('pair', 'i64', scalar(index), scalar(index + 1));
  const active = op('laneBit', 'bool', mask(Scalar.execLo));
  const ballot = (condition: Primitive) => op('ballot', maskType, op('and', 'bool', condition, active));

  function register() {
    return below(30) === 0 ? op('and', 'i32', scalar(below(REGISTERS)), int(REGISTERS - 1)) : int(below(REGISTERS));
  }

  function leaf(type: string, uniform: boolean): Primitive {
    if (type === 'bool') return uniform ? op('ltU', type, scalar(0), scalar(1)) : op('laneBit', type, mask(pick(2, 4)));
    if (type === 'i64') return op('pair', type, leaf('i32', uniform), leaf('i32', uniform));
    if (type !== 'i32') {
      return below(3)
        ? op(pick('fromIntS', 'fromIntU'), type, leaf('i32', uniform))
        : constant(type, floatBits(type, pick(0.5, -2.5, 0)));
    }
    if (below(4) === 0) return int(pick(0, 1, -1, 4, 33, below(1000)));
    if (uniform || below(5) === 0) return op('scalar', type, register());
    return below(8) ? op('vector', type, register()) : op('laneId', type);
  }

  function value(type: string, depth: number, uniform = false): Primitive {
    if (depth === 0) return leaf(type, uniform);
    const of = (other = type) => value(other, below(depth), uniform);
    const from = (name: string, ...types: string[]) => op(name, type, ...types.map(of));
    const [integer, float] = [pick('i32', 'i64'), pick('f32', 'f64')];
    const integerForms = [
      () => from(pick('add', 'sub', 'mul', 'and', 'or', 'xor'), type, type),
      () => from(pick('shl', 'shrU', 'shrS'), type, 'i32'),
      () => from('not', type),
      () => bitsOf(of(type === 'i32' ? 'f32' : 'f64'), type),
    ];
    const floatForms = [
      () => from(pick('add', 'sub', 'mul', 'div', 'min', 'max'), type, type),
      () => from(pick('sqrt', 'neg', 'abs', 'floor', 'ceil', 'trunc', 'nearest'), type),
      () => from('convert', type === 'f32' ? 'f64' : 'f32'),
    ];
    const forms = {
      bool: [
        () => from(pick('eq', 'ne', 'ltU', 'ltS', 'leU', 'leS'), integer, integer),
        () => from(pick('eq', 'ne', 'lt', 'le'), float, float),
        () => from(pick('and', 'or', 'xor'), type, type),
        () => from('not', type),
      ],
      i32: [
        ...integerForms,
        () => from(pick('minU', 'minS', 'maxU', 'maxS'), type, type),
        () => from(pick('clz', 'ctz', 'popcount'), type),
        () => from(pick('low', 'high'), 'i64'),
        () => from(pick('toIntS', 'toIntU'), float),
        () => op('fromLane', type, value(type, below(depth)), of()),
        () => ({ ...from('host', type), compute: triple }),
      ],
      i64: [...integerForms, () => from(pick('pair', 'mulWideU', 'mulWideS'), 'i32', 'i32')],
      f32: floatForms,
      f64: floatForms,
    }[type];
    return pick(...forms, () => ({ ...from('select', 'bool', type, type), rare: below(2) === 0 }))();
  }

  /** Hosts differ in which NaN they give. */
  function bitsOf(float: Primitive, type: string) {
    return op('select', type, op('ne', 'bool', float, float), constant(type, 7n), op('bitcast', type, float));
  }

  const words = (wide: Primitive) => (wide.type === 'i32' ? [wide] : [op('low', 'i32', wide), op('high', 'i32', wide)]);
  const toScalars = (first: number, result: Primitive) =>
    words(result).map((word, index) => ({ kind: 'writeScalar', index: int(first + index), value: word }));
  const toVectors = (results: Primitive[], first = below(REGISTERS)) =>
    results.map((word, index) => ({
      kind: 'writeVector',
      index: int((first + index) % REGISTERS),
      value: word,
      when: active,
    }));
  const loaded = (bytes: number) =>
    Array.from({ length: Math.ceil(bytes / 4) }, (_, word) => ({ op: 'loaded', type: 'i32', effect: 0, word }));

  function access(bytes: number) {
    const lane = op('laneId', 'i32');
    const base = pick(
      op('shl', 'i32', lane, int(2)),
      op('and', 'i32', lane, int(~3)),
      op('and', 'i32', value('i32', 1), int(0x3f0)),
    );
    return { space: 'lds', address: op('add', 'i32', base, int(below(8) * 16)), bytes, when: active };
  }

  const instructions = [
    () => toVectors(words(value(pick('i32', 'i64'), 3))),
    () => toVectors(words(value('i32', 2))),
    () => [{ kind: 'writeVector', index: register(), value: value('i32', 2), when: pick(active, value('bool', 1)) }],
    () => toScalars(below(REGISTERS - 1), value(pick('i32', 'i64'), 2, true)),
    () => toScalars(pick(2, 4), ballot(value('bool', 2))),
    () =>
      toScalars(
        Scalar.execLo,
        pick(ballot(value('bool', 1)), op(pick('or', 'xor'), maskType, mask(Scalar.execLo), mask(2))),
      ),
    () => toScalars(Scalar.execLo, constant(maskType, (1n << BigInt(waveSize)) - 1n)),
    (bytes = pick(1, 2, 4, 8, 16)) => [{ kind: 'load', ...access(bytes) }, ...toVectors(loaded(bytes))],
    (bytes = pick(1, 2, 4, 8, 16)) => [
      { kind: 'store', ...access(bytes), words: loaded(bytes).map(() => value('i32', 1)) },
    ],
    (type = pick('i32', 'i64'), bytes = type === 'i32' ? 4 : 8) => {
      const update = op('add', type, ...[0, 1].map((index) => ({ op: 'variable', type, index })));
      return [{ kind: 'atomic', ...access(bytes), operands: [value(type, 1)], update }, ...toVectors(loaded(bytes))];
    },
  ];
  return Array.from({ length }, () => pick(...instructions)());
}
