/** Where the memory instructions of each family find their data. */
import { load, type Location, store } from '../operands/access';
import type { AddressSpace } from '../effect';
import type { Step } from '../step';
import { u32, u64 } from '../values/data-types';
import { type Int, int, LANE, long } from '../values/int';
import type { Bool } from '../values/value';

/** The memory that one instruction addresses. */
export interface Region {
  /** For the pseudo-code. */
  readonly name: string;
  /** Each dword has its own place and its own range check, so it must be accessed by itself. */
  readonly isDwordwise: boolean;
  /** The place of `bytes` bytes that lie `offset` bytes past the instruction's address. */
  at(offset: number, bytes: number): Place;
}

export interface Place extends Location {
  /** If false, loads give 0. `when` already leaves such lanes out. */
  readonly inRange?: Bool;
  /** This lane makes the access for the whole wave. */
  readonly lane?: number;
}

export type Addressing = (step: Step) => Region;

/** The words that an access of `bytes` bytes gives, from `start` bytes past the instruction's address. */
export function loadFrom(step: Step, region: Region, bytes: number, start = 0): Int[] {
  return pieces(region, bytes).flatMap(({ offset, size }) => {
    const place = region.at(start + offset, size);
    return delivered(place, load(step, place, size));
  });
}

export function storeTo(step: Step, region: Region, bytes: number, words: readonly Int[], start = 0): void {
  for (const { offset, size } of pieces(region, bytes)) {
    store(step, region.at(start + offset, size), size, words.slice(offset / 4, Math.ceil((offset + size) / 4)));
  }
}

/** What registers get of the words that an access at a place returned. */
export function delivered({ inRange, lane }: Place, words: readonly Int[]): Int[] {
  return words.map((word) => {
    const value = lane === undefined ? word : word.inLane(int(lane));
    return inRange?.choose(value, 0) ?? value;
  });
}

export const flatAddressing: Addressing = (step) => {
  return linear(step, 'flat', step.read('vaddr', u64), long(step.modifier('offset')));
};

export const globalAddressing: Addressing = (step) => {
  const offset = long(step.modifier('offset'));
  if (!hasScalarBase(step)) return linear(step, 'global', step.read('vaddr', u64), offset);
  return linear(step, 'global', step.read('vaddr', u32).wide, plus(step.read('saddr', u64), offset));
};

/** Consecutive dwords for consecutive lanes, with no address register. */
export const globalLaneAddressing: Addressing = (step) => {
  return linear(step, 'global', LANE.mul(4).wide, plus(step.read('saddr', u64), long(step.modifier('offset'))));
};

export const scratchAddressing: Addressing = (step) => {
  const offset = int(step.modifier('offset')).shownAs(step.modifier('offset'));
  const uniform = hasScalarBase(step) ? plus(step.read('saddr', u32), offset) : offset;
  return linear(step, 'scratch', step.has('vaddr') ? step.read('vaddr', u32) : undefined, uniform);
};

export const ldsAddressing: Addressing = (step) => {
  return linear(step, 'lds', step.read('vaddr', u32), int(step.modifier('offset')));
};

/** Consecutive dwords for consecutive lanes, from the address in M0. */
export const ldsLaneAddressing: Addressing = (step) => {
  return linear(step, 'lds', LANE.mul(4), plus(step.m0.field(0, 16), int(step.modifier('offset'))));
};

function hasScalarBase(step: Step): boolean {
  return step.has('saddr') && step.operand('saddr').value.kind === 'scalar';
}

/** The part that differs between lanes stays apart from the rest, which lets compiled code check a wave at once. */
function linear(step: Step, space: AddressSpace, varying: Int | undefined, uniform: Int): Region {
  step.show('address', varying === undefined ? uniform : plus(varying, uniform));
  return {
    name: space,
    isDwordwise: false,
    at: (offset) => ({ space, address: varying?.add(uniform.add(offset)) ?? uniform.add(offset), when: step.active }),
  };
}

/** A sum whose pseudo-code leaves out a zero. */
export function plus(base: Int, offset: Int): Int {
  return offset.formula === 0 ? base : base.add(offset);
}

function pieces(region: Region, bytes: number): { offset: number; size: number }[] {
  if (!region.isDwordwise || bytes <= 4) return [{ offset: 0, size: bytes }];
  return Array.from({ length: bytes / 4 }, (_, index) => ({ offset: 4 * index, size: 4 }));
}
