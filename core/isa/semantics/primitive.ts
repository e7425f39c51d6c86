/**
 * The primitive expressions that every instruction's meaning is reduced to, and that the simulator
 * compiles. An expression describes one lane. It is *uniform* if it has the same value in all lanes:
 * it reaches no `vector`, `laneId` or `loaded` of a per-lane access, except through `ballot` or a
 * `fromLane` with a uniform lane.
 *
 * Floats are IEEE 754 with round-to-nearest-even and with denormals. Other modes, and narrower
 * floats and integers, are built from these.
 */
export type Primitive = Constant | Operation | HostCall | Shortcut | Loaded | Variable;

export type PrimitiveType = 'bool' | 'i32' | 'i64' | 'f32' | 'f64';

export interface Constant {
  readonly op: 'constant';
  readonly type: PrimitiveType;
  /** The bit pattern, unsigned; floats too, so that NaNs keep their payload. */
  readonly bits: bigint;
}

export interface Operation {
  readonly op: Operator;
  readonly type: PrimitiveType;
  readonly args: readonly Primitive[];
  /** On a `select`: the condition is seldom true, so the first choice is best computed only when it is. */
  readonly rare?: true;
}

export type Operator =
  // (index: uniform i32) → i32: a register as it was before the instruction, numbered as in
  // registers.ts. The index is a constant except under register indexing, where it must be in range.
  | 'scalar'
  | 'vector'
  // () → i32
  | 'laneId'
  // (mask: uniform i32 or i64) → bool: this lane's bit.
  | 'laneBit'
  // (bool) → uniform i32 in wave32, i64 in wave64: a bit from every lane, active or not.
  | 'ballot'
  // (value: i32, lane: i32) → i32: the value as another lane has it, active or not. The lane wraps.
  | 'fromLane'
  // Integers and floats.
  | 'add'
  | 'sub'
  | 'mul'
  | 'eq'
  | 'ne'
  // Integers and bools. `not` takes one argument.
  | 'and'
  | 'or'
  | 'xor'
  | 'not'
  // Integers. A shift count is an i32 and wraps at the width.
  | 'shl'
  | 'shrU'
  | 'shrS'
  | 'ltU'
  | 'ltS'
  | 'leU'
  | 'leS'
  // i32 alone. The counts of zeros give 32 for 0.
  | 'minU'
  | 'minS'
  | 'maxU'
  | 'maxS'
  | 'clz'
  | 'ctz'
  | 'popcount'
  // Floats. `neg` and `abs` touch the sign bit alone. `min` and `max` give some NaN if either
  // argument is one, and order -0 below +0. `fma` rounds once.
  | 'div'
  | 'fma'
  | 'sqrt'
  | 'neg'
  | 'abs'
  | 'min'
  | 'max'
  | 'floor'
  | 'ceil'
  | 'trunc'
  | 'nearest'
  | 'lt'
  | 'le'
  // (bool, then, else), for any type.
  | 'select'
  // i32 ↔ f32, i64 ↔ f64.
  | 'bitcast'
  // (low: i32, high: i32) → i64, and back.
  | 'pair'
  | 'low'
  | 'high'
  // (i32, i32) → i64: the whole product.
  | 'mulWideU'
  | 'mulWideS'
  // i32 → f32 or f64, and back. The way back truncates and saturates, and NaN gives 0.
  | 'fromIntU'
  | 'fromIntS'
  | 'toIntU'
  | 'toIntS'
  // f32 ↔ f64.
  | 'convert';

/** A pure TypeScript function that compiled code calls for each lane: for rare, intricate arithmetic. */
export interface HostCall {
  readonly op: 'host';
  readonly type: 'i32' | 'i64' | 'f64';
  /** Of type i32 (a signed number), i64 (a signed bigint) or f64. An f32 travels as its bits. */
  readonly args: readonly Primitive[];
  /** The same object for every use, since compiled code imports it by identity. */
  readonly compute: HostFunction;
}

export type HostFunction = (...args: never[]) => number | bigint;

/**
 * The value of `general`. The simulator may compute `quick` instead where it can see that earlier
 * instructions made `given` by the very steps of `usual`, as the last instruction of an idiom does.
 */
export interface Shortcut {
  readonly op: 'shortcut';
  readonly type: PrimitiveType;
  readonly general: Primitive;
  readonly given: Primitive;
  /** If the idiom's input is no operand of the instruction: the arguments to follow from `given` to find it. */
  readonly inputPath?: readonly number[];
  readonly usual: (input: Primitive) => Primitive;
  readonly quick: (input: Primitive) => Primitive;
}

/** One word that a load or an atomic of the same instruction returned. */
export interface Loaded {
  readonly op: 'loaded';
  readonly type: 'i32';
  /** The position of that access among the instruction's effects. */
  readonly effect: number;
  readonly word: number;
}

/** An input of an atomic's `update`: 0 is the value in memory, 1 and up are its `operands`. */
export interface Variable {
  readonly op: 'variable';
  readonly type: PrimitiveType;
  readonly index: number;
}
