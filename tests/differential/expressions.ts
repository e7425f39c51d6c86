/** Random C expressions whose value the language defines for every input. */
import type { Random } from './random';

export const INTEGERS = ['u8', 'u16', 'u32', 'u64'] as const;
export const FLOATS = ['f16', 'f32', 'f64'] as const;

export type IntegerType = (typeof INTEGERS)[number];
export type FloatType = (typeof FLOATS)[number];
export type ValueType = IntegerType | FloatType;

/** Each work-item has this many variables of each type. */
export const VARIABLES = 3;

const FLOAT_CONSTANTS = ['0.0', '-0.0', '0.5', '1.0', '-2.0', '4.0', '0.1', '3.75', '-1000.0', '6e-8', '0x1p-130'];
const INTEGER_CONSTANTS = ['0', '1', '2', '7', '31', '64', '255', '-1', '-16', '0x8000', '0xffffff', '0x80000000'];
const COMPARISONS = ['<', '<=', '==', '!=', '>=', '>'];

const widthOf = (type: ValueType) => Number(type.slice(1));

function isFloat(type: ValueType): type is FloatType {
  return type.startsWith('f');
}

export class Expressions {
  /** Further u32 values that are in scope, such as loop counters. */
  readonly extras: string[] = [];
  /** While set, only values that are the same in a whole workgroup are used, which compile to scalar code. */
  private isUniform = false;

  constructor(private readonly random: Random) {}

  variable(type: ValueType) {
    return `s->${type}s[${this.random.below(VARIABLES)}]`;
  }

  of(type: ValueType, depth: number): string {
    if (depth <= 0) return this.leaf(type);
    const choice = this.random.below(12);
    const inner = () => this.of(type, depth - 1);
    if (choice === 0) return `(${this.condition(depth - 1)} ? ${inner()} : ${inner()})`;
    if (choice === 1) return this.uniform(inner);
    return isFloat(type) ? this.float(type, depth - 1) : `(${type})(${this.integer(type, depth - 1)})`;
  }

  condition(depth: number): string {
    const { random } = this;
    const type = random.pick([...INTEGERS, ...FLOATS]);
    const operand = () => this.of(type, depth);
    const cast = isFloat(type) ? '' : random.pick(['', `(i${widthOf(type)})`]);
    const comparison = () => `(${cast}${operand()} ${random.pick(COMPARISONS)} ${cast}${operand()})`;
    return random.either(
      comparison,
      comparison,
      () => `(!${comparison()} ${random.pick(['&&', '||', '!='])} ${comparison()})`,
      () => `((${this.of('u32', depth)} >> ${random.below(8)} & 3) != 0)`,
      () => `__builtin_${random.pick(['isnan', 'isfinite', 'isnormal'])}(${this.of(random.pick(FLOATS), depth)})`,
    );
  }

  uniform(make: () => string) {
    const before = this.isUniform;
    this.isUniform = true;
    const text = make();
    this.isUniform = before;
    return text;
  }

  private leaf(type: ValueType): string {
    const { random } = this;
    if (random.below(6) === 0) return `(${type})${this.constant(type)}`;
    if (this.isUniform) return `${type}_at(c.input, c.group * 5 + c.salt + ${random.below(100)})`;
    if (random.below(8) === 0) return `${type}_at(c.input, ${random.pick([this.variable('u32'), 'c.item'])})`;
    if (type === 'u32' && random.below(4) === 0) return random.pick(['c.item', 'c.x', 'c.y', ...this.extras]);
    return this.variable(type);
  }

  private constant(type: ValueType) {
    if (isFloat(type)) return this.random.pick(FLOAT_CONSTANTS);
    const anyBits = `0x${this.random.bytes(widthOf(type) / 8).toString('hex')}`;
    return this.random.pick([anyBits, this.random.pick(INTEGER_CONSTANTS)]);
  }

  private integer(type: IntegerType, depth: number): string {
    const { random } = this;
    const width = widthOf(type);
    // Narrow types would be promoted to int, which can overflow.
    const wide = width === 64 ? 'u64' : 'u32';
    const suffix = width === 64 ? 'll' : '';
    const plain = () => this.of(type, depth);
    const unsigned = () => `(${wide})${plain()}`;
    const signed = () => `(i${width})${plain()}`;
    const shift = () => random.pick([`(${this.of('u32', depth)} % ${width})`, `${random.below(width)}`]);
    const arithmetic = () => `${unsigned()} ${random.pick(['+', '-', '*', '&', '|', '^', '& ~'])} ${unsigned()}`;
    const extreme = (operand: () => string) => `${random.pick(['LEAST', 'MOST'])}(${operand()}, ${operand()})`;
    return random.either(
      arithmetic,
      arithmetic,
      arithmetic,
      () => `${unsigned()} ${random.pick(['<<', '>>'])} ${shift()}`,
      () => `${signed()} >> ${shift()}`,
      () => `${unsigned()} ${random.pick(['/', '%'])} (${unsigned()} >> ${shift()} | 1)`,
      () => `${signed()} ${random.pick(['/', '%'])} (i${width})(${unsigned()} >> ${random.between(1, width - 1)} | 1)`,
      () => extreme(random.pick([plain, signed])),
      () => `__builtin_${random.pick(['popcount', 'clz', 'ctz'])}${suffix}(${unsigned()} | 16)`,
      () => `__builtin_bitreverse${width}(${plain()})`,
      () => `__builtin_rotateleft${width}(${plain()}, ${plain()})`,
      () => `__builtin_bswap32(${this.of('u32', depth)})`,
      () => `(u64)${this.of('u32', depth)} * ${this.of('u32', depth)} >> 32`,
      () => `(i64)(i32)${this.of('u32', depth)} * (i32)${this.of('u32', depth)} >> ${random.pick([0, 32])}`,
      () => `__builtin_elementwise_${random.pick(['add', 'sub'])}_sat(${unsigned()}, ${unsigned()})`,
      () => this.fromOtherInteger(depth),
      () => this.fromFloat(depth),
      () => this.condition(depth),
    );
  }

  private fromOtherInteger(depth: number) {
    const source = this.random.pick(INTEGERS);
    return `${this.random.pick(['', `(i${widthOf(source)})`])}${this.of(source, depth)}`;
  }

  private fromFloat(depth: number) {
    const source = this.random.pick(FLOATS);
    const value = this.of(source, depth);
    return this.random.pick([`${source}_bits(${value})`, `TRUNCATED(${this.random.pick(['i32', 'i64'])}, ${value})`]);
  }

  private float(type: FloatType, depth: number): string {
    const { random } = this;
    const suffix = type === 'f64' ? '' : 'f';
    const operand = () => this.of(type, depth);
    const arithmetic = () => `(${operand()} ${random.pick(['+', '-', '*'])} ${operand()})`;
    const everyWidth = [
      arithmetic,
      arithmetic,
      () => `(-${operand()})`,
      () => `__builtin_elementwise_${random.pick(['abs', 'floor', 'ceil', 'trunc', 'rint'])}(${operand()})`,
      () => `${random.pick(['LEAST', 'MOST'])}(${operand()}, ${operand()})`,
      // The round trip through memory keeps a compiler from fusing the operation with the conversion.
      () => `(${type})${type === 'f64' ? '' : 'opaque'}(${this.of(type === 'f32' ? 'f16' : 'f32', depth)})`,
      () => `(${type})(${random.pick(['u8', 'i8', 'i16'])})${this.of('u16', depth)}`,
    ];
    if (type === 'f16') return random.either(...everyWidth);
    return random.either(
      ...everyWidth,
      () => `(${operand()} / ${operand()})`,
      () => `__builtin_sqrt${suffix}(${operand()})`,
      () => `__builtin_fma${suffix}(${operand()}, ${operand()}, ${operand()})`,
      () => `__builtin_ldexp${suffix}(${operand()}, (i8)${this.of('u8', depth)})`,
      () => `(${type})${this.of('f64', depth)}`,
      () => `(${type})(${this.fromOtherInteger(depth)})`,
    );
  }
}
