/** The numeric and memory instructions of WebAssembly that the translator uses, under their own names. */
import { type Code, signed, signedWide, unsigned } from './code';

export type Instruction = (...operands: Code[]) => Code;
export type Load = (address: Code, offset?: number) => Code;
export type Store = (address: Code, offset: number, value: Code) => Code;

const op =
  (opcode: Code): Instruction =>
  (...operands) => [operands, opcode];

const simdOpcode = (number: number): Code => [0xfd, unsigned(number)];
const simd = (number: number): Instruction => op(simdOpcode(number));
const saturating = (number: number): Instruction => op([0xfc, number]);

/** Alignment is only a hint, so none is promised. */
const memoryArgument = (offset: number): Code => [0, unsigned(offset)];

const load =
  (opcode: Code): Load =>
  (address, offset = 0) => [address, opcode, memoryArgument(offset)];

const store =
  (opcode: Code): Store =>
  (address, offset, value) => [address, value, opcode, memoryArgument(offset)];

const extractLane =
  (number: number) =>
  (vector: Code, lane: number): Code => [vector, simdOpcode(number), lane];

const replaceLane =
  (number: number) =>
  (vector: Code, lane: number, value: Code): Code => [vector, value, simdOpcode(number), lane];

const laneAccess =
  (number: number) =>
  (address: Code, offset: number, vector: Code, lane: number): Code => [
    address,
    vector,
    simdOpcode(number),
    memoryArgument(offset),
    lane,
  ];

const compareExchange =
  (number: number, alignment: number) =>
  (address: Code, expected: Code, value: Code): Code => [address, expected, value, 0xfe, number, alignment, 0];

export const i32 = {
  const: (value: number): Code => [0x41, signed(value | 0)],
  load: load(0x28),
  load8U: load(0x2d),
  load16U: load(0x2f),
  store: store(0x36),
  store8: store(0x3a),
  store16: store(0x3b),
  compareExchange: compareExchange(0x48, 2),
  eqz: op(0x45),
  eq: op(0x46),
  ne: op(0x47),
  ltS: op(0x48),
  ltU: op(0x49),
  leS: op(0x4c),
  leU: op(0x4d),
  clz: op(0x67),
  ctz: op(0x68),
  popcount: op(0x69),
  add: op(0x6a),
  sub: op(0x6b),
  mul: op(0x6c),
  and: op(0x71),
  or: op(0x72),
  xor: op(0x73),
  shl: op(0x74),
  shrS: op(0x75),
  shrU: op(0x76),
  wrap: op(0xa7),
  reinterpret: op(0xbc),
  truncSatF32S: saturating(0),
  truncSatF32U: saturating(1),
  truncSatF64S: saturating(2),
  truncSatF64U: saturating(3),
};

export const i64 = {
  const: (value: bigint): Code => [0x42, signedWide(BigInt.asIntN(64, value))],
  load: load(0x29),
  store: store(0x37),
  compareExchange: compareExchange(0x49, 3),
  eqz: op(0x50),
  eq: op(0x51),
  ne: op(0x52),
  ltS: op(0x53),
  ltU: op(0x54),
  leS: op(0x57),
  leU: op(0x58),
  ctz: op(0x7a),
  add: op(0x7c),
  sub: op(0x7d),
  mul: op(0x7e),
  and: op(0x83),
  or: op(0x84),
  xor: op(0x85),
  shl: op(0x86),
  shrS: op(0x87),
  shrU: op(0x88),
  extendS: op(0xac),
  extendU: op(0xad),
  reinterpret: op(0xbd),
};

export const f32 = {
  eq: op(0x5b),
  ne: op(0x5c),
  lt: op(0x5d),
  le: op(0x5f),
  abs: op(0x8b),
  neg: op(0x8c),
  ceil: op(0x8d),
  floor: op(0x8e),
  trunc: op(0x8f),
  nearest: op(0x90),
  sqrt: op(0x91),
  add: op(0x92),
  sub: op(0x93),
  mul: op(0x94),
  div: op(0x95),
  min: op(0x96),
  max: op(0x97),
  fromIntS: op(0xb2),
  fromIntU: op(0xb3),
  convert: op(0xb6),
  reinterpret: op(0xbe),
};

export const f64 = {
  eq: op(0x61),
  ne: op(0x62),
  lt: op(0x63),
  le: op(0x65),
  abs: op(0x99),
  neg: op(0x9a),
  ceil: op(0x9b),
  floor: op(0x9c),
  trunc: op(0x9d),
  nearest: op(0x9e),
  sqrt: op(0x9f),
  add: op(0xa0),
  sub: op(0xa1),
  mul: op(0xa2),
  div: op(0xa3),
  min: op(0xa4),
  max: op(0xa5),
  fromIntS: op(0xb7),
  fromIntU: op(0xb8),
  convert: op(0xbb),
  reinterpret: op(0xbf),
};

export const v128 = {
  load: load(simdOpcode(0x00)),
  load8x8U: load(simdOpcode(0x02)),
  load16x4U: load(simdOpcode(0x04)),
  load32Splat: load(simdOpcode(0x09)),
  load64Splat: load(simdOpcode(0x0a)),
  load32Zero: load(simdOpcode(0x5c)),
  load64Zero: load(simdOpcode(0x5d)),
  load8Lane: laneAccess(0x54),
  load16Lane: laneAccess(0x55),
  load32Lane: laneAccess(0x56),
  load64Lane: laneAccess(0x57),
  store: store(simdOpcode(0x0b)),
  store64Lane: laneAccess(0x5b),
  zero: [simdOpcode(0x0c), Array.from({ length: 16 }, () => 0)] as Code,
  not: simd(0x4d),
  and: simd(0x4e),
  andNot: simd(0x4f),
  or: simd(0x50),
  xor: simd(0x51),
  /** (whenSet, whenClear, mask) */
  bitSelect: simd(0x52),
  anyTrue: simd(0x53),
};

export const i32x4 = {
  /** Picks four of the eight lanes of two vectors. */
  shuffle: (first: Code, second: Code, lanes: readonly number[]): Code => [
    first,
    second,
    simdOpcode(0x0d),
    lanes.map((lane) => [lane * 4, lane * 4 + 1, lane * 4 + 2, lane * 4 + 3]),
  ],
  splat: simd(0x11),
  extractLane: extractLane(0x1b),
  replaceLane: replaceLane(0x1c),
  eq: simd(0x37),
  ne: simd(0x38),
  ltS: simd(0x39),
  ltU: simd(0x3a),
  leS: simd(0x3d),
  leU: simd(0x3e),
  bitmask: simd(0xa4),
  /** From the low four of eight 16-bit lanes. */
  extendLowU: simd(0xa9),
  shl: simd(0xab),
  shrS: simd(0xac),
  shrU: simd(0xad),
  add: simd(0xae),
  sub: simd(0xb1),
  mul: simd(0xb5),
  minS: simd(0xb6),
  minU: simd(0xb7),
  maxS: simd(0xb8),
  maxU: simd(0xb9),
  truncSatF32S: simd(0xf8),
  truncSatF32U: simd(0xf9),
  truncSatF64SZero: simd(0xfc),
  truncSatF64UZero: simd(0xfd),
  relaxedLaneSelect: simd(0x10b),
};

export const i64x2 = {
  splat: simd(0x12),
  extractLane: extractLane(0x1d),
  replaceLane: replaceLane(0x1e),
  shl: simd(0xcb),
  shrS: simd(0xcc),
  shrU: simd(0xcd),
  add: simd(0xce),
  sub: simd(0xd1),
  mul: simd(0xd5),
  eq: simd(0xd6),
  ne: simd(0xd7),
  ltS: simd(0xd8),
  leS: simd(0xda),
  extMulLowS: simd(0xdc),
  extMulHighS: simd(0xdd),
  extMulLowU: simd(0xde),
  extMulHighU: simd(0xdf),
};

export const f32x4 = {
  splat: simd(0x13),
  extractLane: extractLane(0x1f),
  replaceLane: replaceLane(0x20),
  eq: simd(0x41),
  ne: simd(0x42),
  lt: simd(0x43),
  le: simd(0x45),
  demoteZero: simd(0x5e),
  ceil: simd(0x67),
  floor: simd(0x68),
  trunc: simd(0x69),
  nearest: simd(0x6a),
  abs: simd(0xe0),
  neg: simd(0xe1),
  sqrt: simd(0xe3),
  add: simd(0xe4),
  sub: simd(0xe5),
  mul: simd(0xe6),
  div: simd(0xe7),
  min: simd(0xe8),
  max: simd(0xe9),
  fromIntS: simd(0xfa),
  fromIntU: simd(0xfb),
  /** Relaxed SIMD, and fused only on some hosts. */
  fma: simd(0x105),
};

export const f64x2 = {
  splat: simd(0x14),
  extractLane: extractLane(0x21),
  replaceLane: replaceLane(0x22),
  eq: simd(0x47),
  ne: simd(0x48),
  lt: simd(0x49),
  le: simd(0x4b),
  promoteLow: simd(0x5f),
  ceil: simd(0x74),
  floor: simd(0x75),
  trunc: simd(0x7a),
  nearest: simd(0x94),
  abs: simd(0xec),
  neg: simd(0xed),
  sqrt: simd(0xef),
  add: simd(0xf0),
  sub: simd(0xf1),
  mul: simd(0xf2),
  div: simd(0xf3),
  min: simd(0xf4),
  max: simd(0xf5),
  convertLowS: simd(0xfe),
  convertLowU: simd(0xff),
  /** Relaxed SIMD, and fused only on some hosts. */
  fma: simd(0x107),
};
