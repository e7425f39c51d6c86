/** Addresses and range checks through a buffer resource: four SGPRs that describe an array of records. */
import type { Step } from '../step';
import { u32 } from '../values/data-types';
import { type Int, int, LANE, pair } from '../values/int';
import { lowBits } from '../values/int-functions';
import type { Bool } from '../values/value';
import { type Addressing, plus, type Region } from './addressing';

export interface BufferResource {
  readonly base: Int;
  /** The 14-bit field as it stands, in bytes. */
  readonly stride: Int;
  readonly recordCount: Int;
  /** The second word, with the swizzle bits. */
  readonly layoutWord: Int;
  /** The fourth word, with the format and the range-check bits. */
  readonly formatWord: Int;
}

/** What one lane asks for. */
interface Request {
  readonly index: Int;
  /** From the start of the record, not counting `soffset`. */
  readonly offset: Int;
  readonly bytes: number;
}

/** The values of OOB_SELECT, from gfx10 on. */
const RangeCheck = { indexAndOffset: 0, index: 1, notEmpty: 2, raw: 3 } as const;
const ADD_LANE_BIT = 23;

export function readResource(step: Step): BufferResource {
  const layoutWord = step.word('resource', 1);
  return {
    base: pair(step.word('resource', 0), layoutWord.field(0, 16)).shownAs('resource.base'),
    stride: layoutWord.field(16, 14),
    recordCount: step.word('resource', 2),
    layoutWord,
    formatWord: step.word('resource', 3),
  };
}

/** For instructions that move bytes as they are. */
export const bufferAddressing: Addressing = (step) => bufferRegion(step, 'untyped');

/** A `typed` instruction has its own format, and a `formatted` one converts by the resource's. */
export function bufferRegion(step: Step, kind: 'untyped' | 'formatted' | 'typed'): Region {
  const resource = readResource(step);
  const addsLane = resource.formatWord.bit(ADD_LANE_BIT);
  const stride = strideOf(step, resource, kind === 'untyped' ? addsLane : undefined);
  const [hasIndex, hasOffset] = [step.modifier('idxen') !== 0, step.modifier('offen') !== 0];
  const ownIndex = hasIndex ? step.word('vaddr').shownAs('vaddr.index') : int(0);
  const index = ownIndex.add(addsLane.choose(LANE, 0));
  const constant = int(step.modifier('offset'));
  const start = hasOffset ? plus(step.word('vaddr', hasIndex ? 1 : 0).shownAs('vaddr.offset'), constant) : constant;
  const scalarOffset = step.has('soffset') ? step.read('soffset', u32) : int(0);

  const shownBase = plus(resource.base, scalarOffset.shownAs(step.has('soffset') ? 'soffset' : 0).wide);
  const shownRecord = hasIndex ? shownBase.add(ownIndex.mul(stride.shownAs('resource.stride')).wide) : shownBase;
  step.show('address', plus(shownRecord, start.wide));
  step.say('// out of range, loads give 0 and stores are dropped');

  const usable = kind === 'typed' ? step.active : step.active.and(isBound(step, resource, addsLane));
  const check = step.context.target.generation === 'gfx9' ? checkByKind : checkBySelector;
  return {
    name: 'buffer',
    isDwordwise: true,
    at(offset, bytes) {
      const request = { index, offset: start.add(offset), bytes };
      const inRange = usable.and(check(step, resource, request, stride, scalarOffset));
      const address = offsetInBuffer(step, resource, request, stride).wide.add(resource.base.add(scalarOffset.wide));
      return { space: 'global', address, when: inRange, inRange };
    },
  };
}

/** Numbered as in the `format` modifier, which on gfx9 has the two parts the other way round. */
export function formatCodeOf({ context }: Step, { formatWord }: BufferResource): Int {
  const { generation } = context.target;
  if (generation === 'gfx9') return formatWord.field(15, 4).or(formatWord.field(12, 3).shl(4));
  return formatWord.field(12, generation === 'gfx10' ? 7 : 6);
}

/** A resource with no data format is unbound, unless it describes private memory. */
function isBound(step: Step, resource: BufferResource, addsLane: Bool): Bool {
  const code = formatCodeOf(step, resource);
  return (step.context.target.generation === 'gfx9' ? code.field(0, 4) : code).ne(0).or(addsLane);
}

function strideOf({ context }: Step, { stride, formatWord }: BufferResource, borrowsFormat: Bool | undefined): Int {
  const { generation } = context.target;
  if (generation === 'gfx12') {
    // The scale is 1, 4, 8 or 32.
    return stride.shl(int(0x5320).shr(formatWord.field(18, 2).mul(4)).and(15));
  }
  if (generation !== 'gfx9' || borrowsFormat === undefined) return stride;
  return borrowsFormat.choose(stride.or(formatWord.field(15, 4).shl(14)), stride);
}

function hasWideSwizzleField({ context }: Step): boolean {
  return context.target.generation === 'gfx11' || context.target.generation === 'gfx12';
}

function isSwizzled(step: Step, { layoutWord }: BufferResource): Bool {
  return hasWideSwizzleField(step) ? layoutWord.field(30, 2).ne(0) : layoutWord.bit(31);
}

/**
 * Swizzling interleaves a group of records, an element of each at a time. Without it the group is
 * one record, and the same formula gives `index * stride + offset`.
 */
function offsetInBuffer(step: Step, resource: BufferResource, { index, offset }: Request, stride: Int): Int {
  const groupBits = isSwizzled(step, resource).choose(resource.formatWord.field(21, 2).add(3), 0);
  const elementBits = hasWideSwizzleField(step) ? resource.layoutWord.bit(31).choose(int(4), 2) : int(2);
  const inElement = lowBits(int(1), elementBits);
  const elementStart = index.shr(groupBits).mul(stride).add(offset.and(inElement.not())).shl(groupBits);
  const recordInGroup = index.and(lowBits(int(1), groupBits));
  return elementStart.add(recordInGroup.shl(elementBits)).add(offset.and(inElement));
}

/** On gfx9 the instruction and the resource's other fields imply the check. `soffset` takes no part. */
function checkByKind(step: Step, resource: BufferResource, request: Request, stride: Int): Bool {
  const { recordCount, formatWord } = resource;
  const isRawInRange = fits(request, recordCount);
  if (step.modifier('idxen') === 0) return formatWord.bit(ADD_LANE_BIT).or(isRawInRange);
  return stride.ne(0).choose(request.index.lt(recordCount), isRawInRange);
}

function checkBySelector(step: Step, resource: BufferResource, request: Request, stride: Int, scalarOffset: Int): Bool {
  const { recordCount, formatWord } = resource;
  const selector = formatWord.field(28, 2);
  const isRaw = selector.eq(RangeCheck.raw);
  const countsBytes = isRaw.and(isSwizzled(step, resource).and(stride.ne(0)).not());
  const ignoresIndex = countsBytes.or(selector.eq(RangeCheck.notEmpty));
  const ignoresOffset = selector.eq(RangeCheck.index).or(selector.eq(RangeCheck.notEmpty));
  const indexLimit = ignoresIndex.and(recordCount.ne(0)).choose(int(-1), recordCount);
  const offsetLimit = countsBytes.choose(recordCount.sub(recordCount.min(scalarOffset)), stride);
  return request.index.lt(indexLimit).and(ignoresOffset.or(fits(request, offsetLimit)));
}

/** `offset + bytes <= limit`, written so that nothing can wrap. */
function fits({ offset, bytes }: Request, limit: Int): Bool {
  return offset.lt(limit.max(bytes - 1).sub(bytes - 1));
}
