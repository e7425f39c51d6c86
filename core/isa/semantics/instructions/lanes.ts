/** Instructions that move values between lanes. */
import type { OperandRole } from '../../instruction';
import type { Define, Definition } from '../definition';
import { activeLanesOf } from '../effect';
import { exchange, type ExchangeRules, routeFrom, selectedRoute } from '../operands/dpp';
import { isSelected } from '../operands/sources';
import type { Step } from '../step';
import { b32, u32 } from '../values/data-types';
import { type Int, int, LANE } from '../values/int';
import { countOnes, reverseBits, trailingZeros } from '../values/int-functions';
import { apply } from '../values/value';

const ROW = 16;
const ZERO_FROM_INACTIVE: ExchangeRules = { fetchesInactive: false, fillsWithZero: true };

/** The first `offset` of each kind of `ds_swizzle_b32`; below these lie the and-or-xor patterns. */
const Swizzle = { quads: 0x8000, rotate: 0xc000, fft: 0xe000 } as const;

export function defineLaneMoves(define: Define): void {
  define('v_readlane_b32', b32, [b32, u32], (value, lane) => value.inLane(lane));
  define('v_readfirstlane_b32', b32, [b32], (value, step) => value.inLane(firstActiveLane(step)));
  define('v_writelane_b32', (step) => {
    const [value, lane] = [step.read('src0', b32), step.read('src1', u32)];
    step.setWord('vdst', 0, value, LANE.eq(lane.and(step.context.waveSize - 1)));
    step.usage.partialRoles.add('vdst');
    step.say(apply('if', LANE.eq(lane), apply('=', 'vdst.b32', value)));
  });
  definePermutes(define);
  defineLdsPermutes(define);
}

/** Lane 0 if none is active. */
export function firstActiveLane(step: Step): Int {
  return trailingZeros(step.exec).signed.max(0).shownAs('firstActiveLane');
}

function gather(step: Step, role: OperandRole, lane: Int, rules: ExchangeRules): void {
  const { fetch, writes } = exchange(routeFrom(lane), step.active, rules);
  const value = step.read(role, b32);
  step.setWord('vdst', 0, fetch(value), step.active.and(writes));
  step.show('vdst.b32', value.inLane(lane));
}

function definePermutes(define: Define): void {
  const fromScalars = (step: Step): Int => {
    const [low, high] = [step.read('src1', b32), step.read('src2', b32)];
    const selector = LANE.bit(3).choose(high, low).shr(LANE.shl(2)).field(0, 4);
    return selector.shownAs(apply('nibble', apply('{}', high, low), 'lane % 16'));
  };
  const fromVector = (step: Step): Int => step.read('src1', b32).field(0, 4);
  const ownRow = LANE.and(-ROW).shownAs('startOfRow');
  const otherRow = ownRow.xor(ROW).shownAs('startOfOtherRow');
  const withinRows = (row: Int, selector: (step: Step) => Int): Definition => {
    return (step) => {
      // The two op_sel bits stand for DPP's fi and bound_ctrl.
      const fetchesInactive = isSelected(step, 'op_sel', 'src0');
      gather(step, 'src0', row.add(selector(step)), {
        fetchesInactive,
        fillsWithZero: isSelected(step, 'op_sel', 'src1'),
      });
    };
  };
  define('v_permlane16_b32', withinRows(ownRow, fromScalars));
  define('v_permlanex16_b32', withinRows(otherRow, fromScalars));
  define('v_permlane16_var_b32', withinRows(ownRow, fromVector));
  define('v_permlanex16_var_b32', withinRows(otherRow, fromVector));
  define('v_permlane64_b32', (step) => {
    if (step.context.waveSize === 64) step.write(b32, step.read('src0', b32).inLane(LANE.xor(32)));
    else step.usage.partialRoles.add('vdst');
  });
  define('v_permlane16_swap_b32', swapGroups(16));
  define('v_permlane32_swap_b32', swapGroups(32));
}

/** The odd groups of lanes in `vdst` change places with the even groups in `src0`. */
function swapGroups(size: number): Definition {
  return (step) => {
    const rules = { fetchesInactive: step.modifier('fi') !== 0, fillsWithZero: step.modifier('bound_ctrl') !== 0 };
    const { fetch, writes } = exchange(routeFrom(LANE.xor(size)), step.active, rules);
    const isOdd = LANE.and(size).ne(0);
    const enabled = step.active.and(writes);
    step.setWord('vdst', 0, fetch(step.word('src0')), enabled.and(isOdd));
    step.setWord('src0', 0, fetch(step.word('vdst')), enabled.and(isOdd.not()));
    step.usage.partialRoles.add('vdst').add('src0');
    step.say(apply('if', isOdd, apply('swap', 'vdst', `fromLane(src0, lane - ${size})`)));
  };
}

/** These use the LDS crossbar, but no memory. */
function defineLdsPermutes(define: Define): void {
  const backward = (rules: ExchangeRules): Definition => {
    return (step) => {
      const span = permuteSpan(step);
      const index = addressedLane(step);
      gather(step, 'data0', span === step.context.waveSize ? index : LANE.and(span).or(index), rules);
    };
  };
  define('ds_bpermute_b32', backward(ZERO_FROM_INACTIVE));
  define('ds_bpermute_fi_b32', backward({ fetchesInactive: true, fillsWithZero: true }));
  define('ds_permute_b32', scatter);
  define('ds_swizzle_b32', (step) => {
    const lane = swizzledLane(step.modifier('offset')).shownAs('swizzle(lane, offset)');
    gather(step, 'vaddr', lane, ZERO_FROM_INACTIVE);
  });
}

/** A permute names a lane within its span by the byte address that a dword for each lane would have. */
function addressedLane(step: Step): Int {
  const address = step.read('vaddr', u32).add(step.modifier('offset'));
  return address.shr(2).and(permuteSpan(step) - 1);
}

/** On gfx10 and gfx11, each half of a wave64 permutes by itself. */
function permuteSpan({ context }: Step): number {
  return context.target.generation === 'gfx10' || context.target.generation === 'gfx11' ? 32 : context.waveSize;
}

/** Where several lanes send to the same one, the highest wins; a lane that gets nothing takes 0. */
function scatter(step: Step): void {
  const { waveSize } = step.context;
  const [span, offset] = [permuteSpan(step), step.modifier('offset')];
  const firstWordOf = (role: OperandRole): number => {
    const { value } = step.operand(role);
    return value.kind === 'vector' ? value.index * waveSize : 0;
  };
  const [addresses, data, results] = [firstWordOf('vaddr'), firstWordOf('data0'), firstWordOf('vdst')];
  step.say(apply('sendToLane', 'data0', addressedLane(step)));
  step.say('vdst = what this lane was sent, or 0');
  step.runOnHost((wave) => {
    const { vectors } = wave;
    const lanes = activeLanesOf(wave, waveSize);
    const received = new Uint32Array(waveSize);
    for (const lane of lanes) {
      const index = (((vectors[addresses + lane] ?? 0) + offset) >>> 2) % span;
      received[lane - (lane % span) + index] = vectors[data + lane] ?? 0;
    }
    for (const lane of lanes) vectors[results + lane] = received[lane] ?? 0;
  });
}

/** Every pattern stays within 32 lanes. */
function swizzledLane(offset: number): Int {
  const field = (low: number): number => (offset >> low) & 31;
  const mask = field(0);
  const within32 = (lane: Int): Int => LANE.and(32).or(lane.and(31));
  if (offset >= Swizzle.fft) {
    const reversed = reverseBits(LANE).shr(27);
    return within32(reversed.shr(countOnes(int(mask))).or(LANE.and(mask)));
  }
  if (offset >= Swizzle.rotate) {
    const distance = field(10) & 1 ? -field(5) : field(5);
    return within32(LANE.and(mask).or(LANE.add(distance).and(~mask)));
  }
  if (offset >= Swizzle.quads) return selectedRoute(offset & 0xff, 2).lane;
  return within32(LANE.and(mask).or(field(5)).xor(field(10)));
}
