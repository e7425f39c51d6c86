/** Moves, logic, shifts and bit fields of the vector ALU, and the scalar instructions that mean the same. */
import type { OperandRole } from '../../instruction';
import { accumulating, type Define, type Definition, operation, packed, perform, reversed } from '../definition';
import { writePacked } from '../operands/results';
import { isHighHalf, readPacked } from '../operands/sources';
import type { Step } from '../step';
import { b16, b32, b64, i16, i32, i64, type IntType, u16, u32, u64 } from '../values/data-types';
import { type Int, int, LANE, pack, pair } from '../values/int';
import {
  countOnes,
  extractBits,
  leadingSignBits,
  leadingZeros,
  lowBits,
  nextRandom,
  reverseBits,
  trailingZeros,
} from '../values/int-functions';
import { apply, type Bool, named } from '../values/value';

/** What M0 adds to a register's number, if anything. */
type Offset = ((m0: Int) => Int) | undefined;

export function defineBitOperations(define: Define): void {
  defineMoves(define);
  defineIndexedMoves(define);
  defineLogic(define);
  defineShifts(define);
  defineFields(define);
  defineCounts(define);
  define('v_screen_partition_4se_b32', b32, [b32], (rectangle) => enginesCovering(rectangle));
}

function move(type: IntType): Definition {
  return operation(type, [type], (value) => value);
}

function defineMoves(define: Define): void {
  define('v_mov_b16', move(b16));
  define('v_mov_b32 s_mov_b32 v_accvgpr_read_b32 v_accvgpr_write_b32 v_accvgpr_mov_b32', move(b32));
  define('v_mov_b64 s_mov_b64', move(b64));
  define('v_pk_mov_b32', (step) => {
    // Both elements are chosen by op_sel.
    writePacked(step, 'vdst', b32, [readPacked(step, 'src0', b32, 'low'), readPacked(step, 'src1', b32, 'low')]);
  });
  for (const type of [b16, b32]) {
    define(`v_cndmask_${type.name}`, type, [type, type], (a, b, step) => step.readLaneBit('src2').choose(b, a));
    define(`v_swap_${type.name}`, swap(type));
  }
}

function swap(type: IntType): (step: Step) => void {
  return (step) => {
    const [first, second] = [step.read('vdst', type), step.read('src0', type)];
    const [destination, source] = [step.operand('vdst').value, step.operand('src0').value];
    if (type === b16 && 'index' in destination && 'index' in source && destination.index === source.index) {
      // Both halves of one register change, which two separate writes can't express.
      const word = step.word('vdst');
      const isSameHalf = isHighHalf(step, 'vdst') === isHighHalf(step, 'src0');
      step.setWord('vdst', 0, isSameHalf ? word : pack(16, [word.shr(16), word]));
      step.usage.partialRoles.add('vdst').add('src0');
      step.usage.writtenRoles.add('src0');
    } else {
      step.write(type, second, 'vdst');
      step.write(type, first, 'src0');
    }
    step.lines.length = 0;
    step.say(apply('swap', first, second));
  };
}

/** M0 is added to the numbers of registers. */
function defineIndexedMoves(define: Define): void {
  const indexed = (source: Offset, destination: Offset, definition: Definition): Definition => {
    return (step) => {
      indexOperand(step, 'src0', source);
      indexOperand(step, step.destination, destination);
      perform(definition, step);
    };
  };
  const whole: Offset = (m0) => m0;
  const [lowField, highField]: Offset[] = [(m0) => m0.field(0, 10), (m0) => m0.field(16, 10)];
  for (const type of [b32, b64]) {
    define(`v_movrels_${type.name} s_movrels_${type.name}`, indexed(whole, undefined, move(type)));
    define(`v_movreld_${type.name} s_movreld_${type.name}`, indexed(undefined, whole, move(type)));
  }
  define('v_movrelsd_b32', indexed(whole, whole, move(b32)));
  define('v_movrelsd_2_b32 s_movrelsd_2_b32', indexed(lowField, highField, move(b32)));
  define('v_swaprel_b32', indexed(lowField, highField, swap(b32)));
}

function indexOperand(step: Step, role: OperandRole, offset: Offset): void {
  if (offset === undefined) return;
  step.indexBy(role, offset(step.m0));
  step.say(apply('offsetRegister', role, offset(step.m0)));
}

function defineLogic(define: Define): void {
  for (const type of [b16, b32]) {
    define(`v_and_${type.name}`, type, [type, type], (a, b) => a.and(b));
    define(`v_or_${type.name}`, type, [type, type], (a, b) => a.or(b));
    define(`v_xor_${type.name}`, type, [type, type], (a, b) => a.xor(b));
    define(`v_xnor_${type.name}`, type, [type, type], (a, b) => a.xor(b).not());
    define(`v_not_${type.name}`, type, [type], (a) => a.not());
    define(`v_bitop3_${type.name}`, type, [type, type, type], (a, b, c, step) =>
      truthTable(step.modifier('bitop3'), [a, b, c]),
    );
  }
  define('v_or3_b32', b32, [b32, b32, b32], (a, b, c) => a.or(b).or(c));
  define('v_xor3_b32', b32, [b32, b32, b32], (a, b, c) => a.xor(b).xor(c));
  define('v_and_or_b32', b32, [b32, b32, b32], (a, b, c) => a.and(b).or(c));
  define('v_lshl_or_b32', b32, [b32, b32, b32], (a, b, c) => a.shl(b).or(c));
  define('v_bfi_b32', b32, [b32, b32, b32], (mask, a, b) => mask.and(a).or(mask.not().and(b)));
  define('v_prng_b32', u32, [u32], (state) => nextRandom(state));
}

/** The function whose results are the bits of `table`; the first input is the top bit of the row number. */
function truthTable(table: number, [input, ...rest]: readonly Int[]): Int {
  if (input === undefined) return int(-table);
  const rows = 2 ** rest.length;
  const all = 2 ** rows - 1;
  const [ifClear, ifSet] = [table & all, table >> rows];
  if (ifClear === ifSet) return truthTable(ifSet, rest);
  if (ifClear === 0) return ifSet === all ? input : input.and(truthTable(ifSet, rest));
  if (ifSet === 0) return ifClear === all ? input.not() : input.not().and(truthTable(ifClear, rest));
  if (ifSet === all) return input.or(truthTable(ifClear, rest));
  if ((ifSet ^ ifClear) === all) return input.xor(truthTable(ifClear, rest));
  return input.and(truthTable(ifSet, rest)).or(input.not().and(truthTable(ifClear, rest)));
}

function defineShifts(define: Define): void {
  for (const [bits, signed] of [
    [b16, i16],
    [b32, i32],
    [b64, i64],
  ] as const) {
    const shift = (name: string, type: IntType, direction: 'shl' | 'shr'): void => {
      const definition = reversed(
        type.bits === 16
          ? operation(type, [type, u16], (value, count) => value[direction](count.field(0, 4)))
          : operation(type, [type, u32], (value, count) => value[direction](count)),
      );
      define(`v_${name}rev_${type.name}`, definition);
      if (type.bits === 16) define(`v_pk_${name}rev_${type.name}`, packed(definition));
    };
    shift('lshl', bits, 'shl');
    shift('lshr', bits, 'shr');
    shift('ashr', signed, 'shr');
  }
  define('v_alignbit_b32', b32, [b32, b32, u16], (a, b, count) => funnelShift(a, b, count.field(0, 5)));
  define('v_alignbyte_b32', b32, [b32, b32, u16], (a, b, count) => funnelShift(a, b, count.field(0, 2).mul(8)));
}

/** The low word of `{high, low} >> count`, for a count below 32. Staying in 32 bits is quicker to run. */
function funnelShift(high: Int, low: Int, count: Int): Int {
  const shifted = low.shr(count).or(high.shl(1).shl(count.xor(31)));
  return shifted.shownAs(pair(low, high).shr(count).formula);
}

function defineFields(define: Define): void {
  for (const type of [u32, i32]) {
    define(`v_bfe_${type.name}`, type, [type, u32, u32], (a, offset, width) =>
      extractBits(a, offset.field(0, 5), width.field(0, 5)),
    );
  }
  for (const type of [b32, b64]) {
    const one = type === b64 ? int(1).wide : int(1);
    define(`v_bfm_${type.name} s_bfm_${type.name}`, type, [u32, u32], (width, offset) =>
      lowBits(one, width).shl(offset),
    );
    define(`v_bfrev_${type.name} s_brev_${type.name}`, type, [type], (a) => reverseBits(a));
    const withBit = (names: string, change: (old: Int, bit: Int) => Int): void => {
      define(names, accumulating(operation(type, [u32, type], (position, old) => change(old, one.shl(position)))));
    };
    withBit(`s_bitset0_${type.name}`, (old, bit) => old.and(bit.not()));
    withBit(`s_bitset1_${type.name}`, (old, bit) => old.or(bit));
  }
  define('v_perm_b32', b32, [b32, b32, b32], (high, low, selectors) => {
    const bytes = [0, 8, 16, 24].map((position) => selectByte(high, low, selectors.field(position, 8)));
    return pack(8, bytes).shownAs(apply('selectBytes', pair(low, high), selectors));
  });
}

/** 0 to 7 pick a byte, 8 to 11 repeat the sign of a half, 12 gives 0, and the rest give 0xff. */
function selectByte(high: Int, low: Int, selector: Int): Int {
  const byte = selector.lt(4).choose(low, high).shr(selector.shl(3));
  const sign = selector.lt(10).choose(low, high).shl(selector.not().shl(4).and(16)).signed.shr(31);
  return selector.lt(8).choose(byte, selector.lt(12).choose(sign, selector.eq(12).choose(int(0), 0xff)));
}

function defineCounts(define: Define): void {
  const counting = (names: string, type: IntType, count: (value: Int) => Int): void => {
    define(names, i32, [type], (value) => count(value));
  };
  counting('v_clz_i32_u32 v_ffbh_u32 s_clz_i32_u32 s_flbit_i32_b32', u32, leadingZeros);
  counting('s_clz_i32_u64 s_flbit_i32_b64', u64, leadingZeros);
  counting('v_cls_i32 v_ffbh_i32 s_cls_i32 s_flbit_i32', i32, leadingSignBits);
  counting('s_cls_i32_i64 s_flbit_i32_i64', i64, leadingSignBits);
  counting('v_ctz_i32_b32 v_ffbl_b32 s_ctz_i32_b32 s_ff1_i32_b32', b32, trailingZeros);
  counting('s_ctz_i32_b64 s_ff1_i32_b64', b64, trailingZeros);
  for (const type of [b32, b64]) {
    counting(`s_ff0_i32_${type.name}`, type, (value) => trailingZeros(value.not()));
  }
  define('v_bcnt_u32_b32', u32, [b32, u32], (bits, addend) => countOnes(bits).add(addend));

  const inHighHalf = LANE.ge(32);
  const maskedCount = (mask: Int): Definition => {
    return operation(u32, [b32, u32], (bits, addend) => countOnes(bits.and(mask)).add(addend));
  };
  const below = lowBits(int(1), LANE);
  define('v_mbcnt_lo_u32_b32', maskedCount(below.or(inHighHalf.choose(int(-1), 0)).shownAs('lanesBelow[31:0]')));
  define('v_mbcnt_hi_u32_b32', maskedCount(inHighHalf.choose(below, 0).shownAs('lanesBelow[63:32]')));
}

/**
 * The screen is tiled with a 4 by 4 pattern of four shader engines. Gives a bit for each engine that a rectangle
 * touches, whose last column, last row, first column and first row have two bits each; it may wrap around.
 */
const enginesCovering = named('enginesCovering', (rectangle: Int): Int => {
  const covers = (position: number, lastAt: number): Bool => {
    const [last, first] = [rectangle.field(lastAt, 2), rectangle.field(lastAt + 4, 2)];
    return int(position).sub(first).and(3).le(last.sub(first).and(3));
  };
  const tiles = Array.from({ length: 16 }, (_, tile) => {
    const [x, y] = [tile & 3, tile >> 2];
    const engine = ((x & 1) ^ (y >> 1)) | (((y & 1) ^ (x >> 1)) << 1);
    return covers(x, 0)
      .and(covers(y, 2))
      .choose(int(1 << engine), 0);
  });
  return tiles.reduce((a, b) => a.or(b));
});
