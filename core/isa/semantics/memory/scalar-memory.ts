/** Loads, stores and atomics of the scalar unit. */
import type { Define } from '../definition';
import type { Step } from '../step';
import { u32, u64 } from '../values/data-types';
import { type Int, int, LANE, long } from '../values/int';
import { type Addressing, plus, type Region } from './addressing';
import { atomicMnemonics, atomicOperations, deviceAtomic } from './atomics';
import { readResource } from './buffer-addressing';
import { loading, NARROW_LOADS, storing, WHOLE_WORDS } from './transfers';

const SCALAR_MEMORIES: Record<string, Addressing> = {
  s: (step) => throughPointer(step, 1),
  // Private memory is swizzled, so a dword of one lane takes up that of a whole wave.
  s_scratch: (step) => throughPointer(step, 64),
  s_buffer: throughResource,
};

export function defineScalarMemory(define: Define): void {
  for (const [prefix, addressing] of Object.entries(SCALAR_MEMORIES)) {
    for (const transfer of [...NARROW_LOADS, ...WHOLE_WORDS]) {
      const { type, oldName } = transfer;
      define(`${prefix}_load_${type} ${prefix}_load_${oldName}`, loading(addressing, transfer));
      define(`${prefix}_store_${oldName}`, storing(addressing, transfer));
    }
  }
}

export function defineScalarAtomics(define: Define): void {
  for (const [prefix, addressing] of Object.entries(SCALAR_MEMORIES)) {
    for (const operation of atomicOperations()) {
      define(atomicMnemonics(prefix, operation), deviceAtomic(addressing, operation));
    }
  }
}

/** Drops the bits that would misalign an access: gfx12 from each part, earlier generations from the sum. */
function alignedSum(step: Step, parts: readonly Int[], bytes: number): Int {
  const aligned = (value: Int): Int => value.and(-Math.min(bytes, 4));
  const sum = (terms: readonly Int[]): Int => terms.reduce((a, b) => a.add(b));
  return step.context.target.generation === 'gfx12' ? sum(parts.map(aligned)) : aligned(sum(parts));
}

function registerOffset(step: Step): Int {
  return step.has('soffset') ? step.read('soffset', u32) : int(0);
}

function throughPointer(step: Step, registerScale: number): Region {
  const base = step.read('saddr', u64);
  const variable = registerScale === 1 ? registerOffset(step).wide : registerOffset(step).wide.mul(registerScale);
  const constant = long(step.modifier('offset'));
  step.show('address', plus(plus(base, variable), constant));
  return {
    name: 'global',
    isDwordwise: false,
    at(offset, bytes) {
      return {
        space: 'global',
        address: alignedSum(step, [base, variable, constant], bytes).add(offset),
        when: undefined,
      };
    },
  };
}

function throughResource(step: Step): Region {
  const { base, stride, recordCount } = readResource(step);
  const size = recordCount.mulWide(stride.max(1));
  const [variable, constant] = [registerOffset(step), int(step.modifier('offset'))];
  step.show('address', plus(plus(base, variable.wide), constant.wide));
  step.say('// out of range, loads give 0 and stores are dropped');
  const isLoad = step.has('sdst');
  return {
    name: 'buffer',
    isDwordwise: true,
    at(offset, bytes) {
      const start = alignedSum(step, [variable, constant], bytes).wide.add(offset);
      const inRange = start.add(bytes).le(size);
      const address = alignedSum(step, [base], bytes).add(start);
      // A scalar access has no condition. So a load that is out of range reads, and then discards, the
      // instruction itself, and anything that writes is done as an access by lane 0.
      if (!isLoad) return { space: 'global', address, when: LANE.eq(0).and(inRange), inRange, lane: 0 };
      return {
        space: 'global',
        address: inRange.choose(address, long(step.context.address)),
        when: undefined,
        inRange,
      };
    },
  };
}
